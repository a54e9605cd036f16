variable "round" {
  type = number
}

variable "session" {
  type      = string
  ephemeral = true
  default   = "FAKE-SECRET-default"
}

ephemeral "random_password" "database" {
  length  = 12
  special = false
}

resource "random_id" "bucket" {
  byte_length = 2
  keepers     = { round = var.round }
}

resource "helm_release" "app" {
  name             = "app"
  chart            = "../charts/app-1"
  namespace        = "plan-ephemeral"
  create_namespace = true
  wait             = false

  values = [yamlencode({ replicas = var.round, bucket = random_id.bucket.hex, session = ephemeralasnull(var.session) })]

  set_wo_revision = var.round
  set_wo = [
    { name = "token", value = var.session },
    { name = "password", value = "FAKE-SECRET-${ephemeral.random_password.database.result}" },
  ]
}
