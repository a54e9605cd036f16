terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "account" {
  type    = number
  default = 012345678901
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "account-loses-zero"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [yamlencode({ serviceAccount = { annotations = { role = "arn:aws:iam::${var.account}:role/a" } } })]
}
