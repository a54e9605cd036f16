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
  default = ["--a", "--b"]
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "set-joined-list"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [{ name = "extraArgs", value = join(",", var.arguments) }]
}
