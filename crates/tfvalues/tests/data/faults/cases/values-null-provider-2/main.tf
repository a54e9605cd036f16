terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

variable "extra" {
  type    = string
  default = null
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "values-null-provider-2"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [var.extra]
}
