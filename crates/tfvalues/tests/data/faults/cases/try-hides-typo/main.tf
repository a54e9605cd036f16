terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "settings" {
  type    = object({ replicas = number })
  default = { replicas = 3 }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "try-hides-typo"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ replicaCount = try(var.settings.replica, 1) })]
}
