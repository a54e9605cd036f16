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
  namespace        = "json-annotation-in-set"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [{
    name  = "podAnnotations.checks"
    value = jsonencode({ a = 1, b = 2 })
  }]
}
