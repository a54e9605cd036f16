terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "2.17.0" }
  }
}

variable "round" {
  type = number
}

resource "random_id" "rollout" {
  byte_length = 2
  keepers     = { round = var.round }
}

resource "local_file" "values" {
  filename = "values.yaml"
  content  = yamlencode({ rollout = random_id.rollout.hex, replicas = var.round })
}

resource "helm_release" "through_file" {
  name             = "through-file"
  chart            = "../charts/app-1"
  namespace        = "plan-routes"
  create_namespace = true
  wait             = false
  values           = [local_file.values.content]
}

resource "helm_release" "twin" {
  name      = "twin"
  chart     = helm_release.through_file.chart
  namespace = helm_release.through_file.namespace
  wait      = false
  values    = helm_release.through_file.values
}

resource "helm_release" "first_entry_ignored" {
  name      = "first-entry-ignored"
  chart     = helm_release.through_file.chart
  namespace = helm_release.through_file.namespace
  wait      = false
  values    = [yamlencode({ ignored = var.round }), yamlencode({ size = var.round, rollout = random_id.rollout.hex })]

  lifecycle {
    ignore_changes = [values[0]]
  }
}

resource "helm_release" "one_secret_set" {
  name      = "one-secret-set"
  chart     = helm_release.through_file.chart
  namespace = helm_release.through_file.namespace
  wait      = false

  dynamic "set" {
    for_each = { replicas = var.round, rollout = "r${random_id.rollout.hex}", tier = "t${var.round}" }
    content {
      name  = set.key
      value = set.value
    }
  }

  set {
    name  = "replicas"
    value = var.round
  }

  set {
    name  = "token"
    value = sensitive("FAKE-SECRET-token-${var.round}")
  }
}
