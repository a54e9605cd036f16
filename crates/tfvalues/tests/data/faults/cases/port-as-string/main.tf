terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

variable "context" {
  type    = map(string)
  default = { runAsUser = 1000 }
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "port-as-string"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({
    podSecurityContext = var.context
  })]
}
