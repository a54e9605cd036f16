terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

locals {
  selector = { disk = "ssd" }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "object-in-set"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set {
    name  = "nodeSelector"
    value = local.selector
  }
}
