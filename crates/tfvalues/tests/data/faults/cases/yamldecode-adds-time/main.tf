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
  v = yamldecode(file("${path.module}/v.yaml"))
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "yamldecode-adds-time"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ config = { SINCE = local.v.since } })]
}
