terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "config" {
  default = { THEME = "dark" }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "dynamic-set-provider-3"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set {
    name  = "replicaCount"
    value = 2
  }

  # Both come from the platform team.
  set {
    name  = "image.tag"
    value = "v2"
  }

  dynamic "set" {
    for_each = var.config
    content {
      name  = "config.${set.key}"
      value = set.value
    }
  }

  set_list {
    name  = "extraArgs"
    value = ["--verbose"]
  }
}
