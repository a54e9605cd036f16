terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

locals {
  selector = { a = "b", c = "d" }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "indent-counts-heredoc-margin"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    nodeSelector:
      ${indent(4, yamlencode(local.selector))}
  YAML
  ]
}
