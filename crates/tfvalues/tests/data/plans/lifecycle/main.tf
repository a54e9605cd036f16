terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.1.2" }
  }
}

variable "round" {
  type = number
}

locals {
  namespace = "plan-lifecycle"
}

resource "random_id" "rollout" {
  byte_length = 2
  keepers     = { round = var.round }
}

resource "helm_release" "swapped" {
  for_each = toset(["r${var.round}"])

  name             = "swapped-${each.key}"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false
  values           = [yamlencode({ name = each.key, rollout = random_id.rollout.hex })]
}

resource "helm_release" "replaced" {
  name             = "replaced-${var.round}"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false
  values           = [yamlencode({ replicas = var.round, steady = true })]
}

resource "helm_release" "ignoring" {
  name             = "ignoring"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false
  values           = [yamlencode({ ignored = var.round, rollout = random_id.rollout.hex })]
  set              = [{ name = "replicas", value = var.round }]

  lifecycle {
    ignore_changes = [values]
  }
}

resource "helm_release" "reusing" {
  name             = "reusing"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false
  reuse_values     = true
  values           = [yamlencode({ "key${var.round}" = true })]
}

resource "helm_release" "emptied" {
  name             = "emptied"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false
  values           = var.round == 1 ? ["replicas: 3"] : []
}

resource "helm_release" "write_only" {
  name             = "write-only"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false
  set_wo           = [{ name = "password", value = "FAKE-SECRET-once-${var.round}" }]
  set_wo_revision  = var.round
}

resource "helm_release" "drifted" {
  name             = "drifted"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false
  values           = [yamlencode({ replicas = var.round, bucket = "files" })]
}
