terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "debug" {
  default = "no"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "string-no-is-true"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ debug = { enabled = var.debug } })]
}
