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
  namespace        = "removed-api-through-set"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [{ name = "podSecurityPolicy.enabled", value = "true" }]
}
