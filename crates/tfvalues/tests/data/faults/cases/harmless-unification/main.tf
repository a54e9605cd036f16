terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

variable "large" {
  default = true
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "harmless-unification"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({
    config = var.large ? { WORKERS = 8, MODE = "large" } : { WORKERS = 2 }
  })]
}
