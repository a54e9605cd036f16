terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

variable "account" {
  default = "012345"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "octal-account-id"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    config:
      ACCOUNT: ${var.account}
  YAML
  ]
}
