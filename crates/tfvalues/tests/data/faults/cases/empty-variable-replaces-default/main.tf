terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "log_level" {
  type    = string
  default = ""
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "empty-variable-replaces-default"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({
    config = { LOG_LEVEL = var.log_level }
  })]
}
