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
  annotations = { "example.com/team" = "a", "b.example.com/x" = "b", plain = "c" }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "computed-set-name-dots"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set = [for name, value in local.annotations : { name = "podAnnotations.${name}", value = value }]
}
