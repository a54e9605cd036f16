terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

variable "colour" {
  default = "#00ff00"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "hash-makes-null"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    config:
      LOG_LEVEL: warn
      COLOUR: ${var.colour}
  YAML
  ]
}
