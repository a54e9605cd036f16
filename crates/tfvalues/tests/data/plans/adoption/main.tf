terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.1.2" }
  }
}

variable "round" {
  type = number
}

resource "helm_release" "adopted" {
  for_each = {
    open   = { replicas = var.round, tier = "same", "key${var.round}" = true }
    secret = { replicas = var.round, "token${var.round}" = sensitive("FAKE-SECRET-token") }
  }

  name             = each.key
  chart            = "../charts/app-1"
  namespace        = "plan-adoption"
  create_namespace = true
  wait             = false
  values           = [yamlencode(each.value)]
}
