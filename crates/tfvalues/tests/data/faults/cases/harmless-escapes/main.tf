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
  namespace        = "harmless-escapes"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [
    { name = "config.ZONES", value = "a\\,b" },
    { name = "podAnnotations.example\\.com/host", value = "shop\\.example\\.com" },
    { name = "extraArgs", value = "{--a,--b}" },
    { name = "livenessProbe", value = "null" },
  ]
}
