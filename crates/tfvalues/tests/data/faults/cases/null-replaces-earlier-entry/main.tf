terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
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
  namespace        = "null-replaces-earlier-entry"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ image = { tag = "v1" } }), yamlencode({ image = { tag = var.tag } })]
}
