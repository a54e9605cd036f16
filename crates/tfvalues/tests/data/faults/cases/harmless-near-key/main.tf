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
  cfg = { ports = [1], name = "a" }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "harmless-near-key"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ service = { port = try(local.cfg.port, 80) }, config = { N = length(local.cfg.ports) } })]
}
