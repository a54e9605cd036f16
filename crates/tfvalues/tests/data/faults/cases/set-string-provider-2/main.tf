terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "set-string-provider-2"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set_string {
    name  = "config.A"
    value = "1"
  }
}
