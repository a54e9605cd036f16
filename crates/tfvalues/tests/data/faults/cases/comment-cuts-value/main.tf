terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "channel" {
  default = "ops #alerts"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "comment-cuts-value"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    config:
      CHANNEL: ${var.channel}
  YAML
  ]
}
