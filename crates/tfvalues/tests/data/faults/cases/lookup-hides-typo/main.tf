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
  sizes = { small = "256Mi", large = "1Gi" }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "lookup-hides-typo"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ resources = { limits = { memory = lookup(local.sizes, "Large", "512Mi") } } })]
}
