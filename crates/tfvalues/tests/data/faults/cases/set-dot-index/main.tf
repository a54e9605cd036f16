terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "set-dot-index"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [
    { name = "tolerations.0.key", value = "spot" },
    { name = "tolerations.0.operator", value = "Exists" },
  ]
}
