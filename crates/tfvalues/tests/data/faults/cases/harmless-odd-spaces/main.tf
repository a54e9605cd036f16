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
  namespace        = "harmless-odd-spaces"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [file("${path.module}/values.yaml")]
}
