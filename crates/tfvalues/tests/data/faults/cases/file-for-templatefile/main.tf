terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "3.1.2"
    }
  }
}

provider "helm" {}

variable "region" {
  default = "eu-west-1"
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "file-for-templatefile"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [file("${path.module}/values.yaml")]
}
