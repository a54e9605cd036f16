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
  namespace        = "set-wo-without-revision"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set_wo = [{ name = "database.password", value = "not-a-real-password" }]
}
