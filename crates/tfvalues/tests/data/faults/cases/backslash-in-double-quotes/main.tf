terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "share" {
  default = "files\\tmp\\new"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "backslash-in-double-quotes"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    config:
      SHARE: "${var.share}"
  YAML
  ]
}
