terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "cpu_limit" {
  type    = string
  default = null
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "null-limit-is-zero"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({
    resources = { limits = { cpu = var.cpu_limit } }
  })]
}
