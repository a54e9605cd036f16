terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "level" {
  type    = string
  default = null
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "set-null-overrides-default"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [{
    name  = "config.LOG_LEVEL"
    value = var.level
  }]
}
