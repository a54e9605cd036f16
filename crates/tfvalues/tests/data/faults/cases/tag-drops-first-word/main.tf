terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "password" {
  default = "!secret word"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "tag-drops-first-word"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    config:
      PASSWORD: ${var.password}
  YAML
  ]
}
