terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "banner" {
  default = "Notice: closed today"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "interpolation-breaks-yaml"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    config:
      BANNER: ${var.banner}
  YAML
  ]
}
