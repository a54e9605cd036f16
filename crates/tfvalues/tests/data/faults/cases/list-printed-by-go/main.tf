terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "origins" {
  default = ["a.example.com", "b.example.com"]
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "list-printed-by-go"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({
    config = { ORIGINS = var.origins }
  })]
}
