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
  type = string
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "tfvars-tag-loses-zero"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ image = { tag = var.tag } })]
}
