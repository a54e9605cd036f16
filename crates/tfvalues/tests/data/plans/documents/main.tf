variable "round" {
  type = number
}

variable "size" {
  type = number
}

variable "zones" {
  type = set(string)
}

variable "pool" {
  type = object({ disk = optional(number, 50) })
}

variable "token" {
  type      = string
  sensitive = true
}

resource "random_id" "first" {
  byte_length = 2
  keepers     = { round = var.round }
}

resource "random_id" "second" {
  byte_length = 2
  keepers     = { first = random_id.first.hex }
}

resource "terraform_data" "relay" {
  input = random_id.first.hex
}

resource "terraform_data" "vault" {
  input = var.token
}

resource "terraform_data" "converted" {
  input = jsonencode({
    size    = var.size * var.round
    given   = var.size
    zones   = var.zones
    pool    = var.pool
    huge    = 123456789012345678901234567890 + var.round
    planned = substr(plantimestamp(), 0, 2)
    id      = random_id.first.hex
  })
}

resource "random_integer" "new" {
  count = var.round - 1
  min   = 1
  max   = 2
}

resource "terraform_data" "unified" {
  input = jsonencode({
    asBefore             = var.round > 0 ? var.round : one(random_integer.new[*].result)
    "untold${var.round}" = var.round > 0 ? var.round : one(random_integer.new[*].result)
    withString           = tomap({ a = var.round, b = random_id.first.dec })
  })
}

resource "terraform_data" "causes" {
  input = jsonencode({
    time     = timestamp()
    run      = "run-${uuid()}"
    knockOn  = random_id.second.hex
    passedOn = terraform_data.relay.input
  })
}

resource "terraform_data" "unmarked_secret" {
  input = jsonencode({ round = var.round, token = "${terraform_data.vault.output}-${var.round}" })
}

resource "terraform_data" "secret_key" {
  input = jsonencode({ round = var.round, tenants = { (var.token) = var.round } })
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name = "plan-documents"
  }

  data = {
    plain      = "round ${var.round}"
    "app.yaml" = yamlencode({ workers = [for name in slice(["c", "a", "b"], 2 - var.round, 3) : { name = name }], id = random_id.first.hex })
    "start.sh" = "#!/bin/sh\nset -e\nserve --round ${var.round} --id ${random_id.first.hex}\n"
  }
}

resource "kubernetes_secret_v1" "settings" {
  metadata {
    name = "plan-documents"
  }

  data = { "auth.json" = jsonencode({ key = "FAKE-SECRET-key-${var.round}", token = var.token, id = random_id.first.hex }) }
}
