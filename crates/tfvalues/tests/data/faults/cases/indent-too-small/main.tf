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
  limits = { cpu = "1", memory = "1Gi" }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "indent-too-small"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    resources:
      limits:
        ${indent(2, yamlencode(local.limits))}
  YAML
  ]
}
