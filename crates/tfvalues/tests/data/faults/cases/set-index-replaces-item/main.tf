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
  namespace        = "set-index-replaces-item"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ extraEnv = [{ name = "A", value = "a" }] })]
  set    = [{ name = "extraEnv[0].name", value = "B" }, { name = "extraEnv[0].value", value = "b" }]
}
