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
  inner = <<-YAML
    limits:
      ${indent(2, yamlencode({ cpu = "1", memory = "1Gi" }))}
  YAML
}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "harmless-indents"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [format("resources:\n  %s", indent(2, local.inner)), <<-YAML
    resources:
      ${indent(2, local.inner)}
    nodeSelector:
    ${indent(2, "\n${yamlencode({ a = "b", c = "d" })}")}
  YAML
  ]
}
