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
  banner = "first line\nsecond line"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "lines-joined-in-quotes"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    config:
      BANNER: "${indent(4, local.banner)}"
  YAML
  ]
}
