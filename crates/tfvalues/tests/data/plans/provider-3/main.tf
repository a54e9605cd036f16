terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.1.2" }
  }
}

variable "round" {
  type = number
}

locals {
  namespace = "plan-provider-3"
  password  = sensitive("FAKE-SECRET-password-${var.round}")
}

resource "random_id" "bucket" {
  byte_length = 2
  keepers     = { round = var.round }
}

resource "helm_release" "entries" {
  name             = "entries"
  chart            = "../charts/app-${var.round}"
  namespace        = local.namespace
  create_namespace = true
  wait             = false

  values = [
    yamlencode({ replicas = var.round, bucket = "overridden" }),
    yamlencode({ bucket = "files-${random_id.bucket.hex}", password = local.password, size = var.round * 10 }),
  ]
}

resource "helm_release" "sets" {
  name             = "sets"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false

  values = [yamlencode({ groups = [{ name = "a", cpu = 1, disk = var.round }] })]

  set = [
    { name = "groups[0].cpu", value = random_id.bucket.hex },
    { name = "replicas", value = var.round + 1 },
    { name = "tag", value = var.round, type = "string" },
  ]
  set_list      = [{ name = "zones", value = slice(["a", "b", "c"], 0, var.round + 1) }]
  set_sensitive = [{ name = "token", value = "FAKE-SECRET-token-${var.round}" }]
}

resource "helm_release" "known_secret" {
  name             = "known-secret"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false

  values = [yamlencode(merge(
    { replicas = var.round, password = local.password },
    var.round == 1 ? { retired = sensitive("FAKE-SECRET-retired") } : {},
  ))]
}
