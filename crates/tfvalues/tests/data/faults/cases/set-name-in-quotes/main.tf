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
  namespace        = "set-name-in-quotes"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  set {
    name  = "podAnnotations.\"example.com/team\""
    value = "web"
  }
}
