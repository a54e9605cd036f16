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
  namespace        = "list-for-joined-string"
  create_namespace = true
  chart            = "${path.module}/../../charts/scaler"
  wait             = false

  values = [yamlencode({ clusterName = "a", operator = { watchNamespaces = ["a", "b"] } })]
}
