terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

locals {
  env = [{ name = "A", value = "a" }]
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "list-inside-list"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ extraEnv = [local.env, { name = "B", value = "b" }] })]
}
