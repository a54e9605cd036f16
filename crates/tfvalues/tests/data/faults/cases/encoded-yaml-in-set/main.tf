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
  selector = "disk: ssd\npool: web\n"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "encoded-yaml-in-set"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [{
    name  = "nodeSelector"
    value = yamlencode(local.selector)
  }]
}
