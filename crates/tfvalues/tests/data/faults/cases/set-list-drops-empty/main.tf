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
  namespace        = "set-list-drops-empty"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set_list {
    name  = "extraArgs"
    value = ["--prefix", ""]
  }
}
