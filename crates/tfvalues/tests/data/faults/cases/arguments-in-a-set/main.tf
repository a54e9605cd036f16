terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "arguments" {
  type    = set(string)
  default = ["--workers", "4", "--log-level", "debug"]
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "arguments-in-a-set"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ extraArgs = var.arguments })]
}
