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
  namespace        = "required-key-absent"
  create_namespace = true
  chart            = "${path.module}/../../charts/scaler"
  wait             = false

  values = [yamlencode({
    operator = { replicas = 2 }
  })]
}
