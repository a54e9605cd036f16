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
  namespace        = "set-value-in-quotes"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [{ name = "podAnnotations.port", value = "\"8080\"" }]
}
