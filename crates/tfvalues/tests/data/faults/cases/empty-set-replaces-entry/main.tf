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
  default = ""
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "empty-set-replaces-entry"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ image = { tag = "v1" } })]
  set    = [{ name = "image.tag", value = var.tag }]
}
