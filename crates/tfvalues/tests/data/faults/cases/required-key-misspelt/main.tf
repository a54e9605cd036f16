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
  namespace        = "required-key-misspelt"
  create_namespace = true
  chart            = "${path.module}/../../charts/scaler"
  wait             = false

  values = [yamlencode({
    operator    = { replicas = 2 }
    clustername = "staging"
  })]
}
