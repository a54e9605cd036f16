terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

variable "tag" {
  type    = string
  default = null
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "set-null-provider-2"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set {
    name  = "image.tag"
    value = var.tag
  }
}
