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
  default = false
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "null-argument"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({
    extraArgs = ["--serve", var.debug ? "--debug" : null]
  })]
}
