terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.1.2" }
  }
}

variable "round" {
  type = number
}

resource "terraform_data" "rotation" {
  input = var.round
}

resource "random_integer" "slot" {
  min = var.round
  max = 9
}

resource "random_pet" "role" {
  lifecycle {
    replace_triggered_by = [terraform_data.rotation]
  }
}

resource "terraform_data" "extra" {
  input = { labels = { team = "t${var.round}" }, yaml = "replicas: 7" }
}

module "tenant" {
  source   = "./tenant"
  for_each = { a = var.round, b = var.round, c = 1 }
  revision = each.value
}

resource "helm_release" "template" {
  name             = "template"
  chart            = "../charts/app-1"
  namespace        = "plan-partial"
  create_namespace = true
  wait             = false

  values = [templatefile("values.yaml.tftpl", {
    role    = random_pet.role.id
    ranges  = slice(["0.0.0.0/0", "10.0.0.0/8", "192.168.0.0/16"], 2 - var.round, 3)
    metrics = var.round == 1
  })]
}

resource "helm_release" "collections" {
  name             = "collections"
  chart            = "../charts/app-1"
  namespace        = "plan-partial"
  create_namespace = true
  wait             = false

  values = [yamlencode({
    labels   = merge({ app = "a" }, terraform_data.extra.output.labels)
    track    = random_integer.slot.result > 0 ? "canary" : "stable"
    probes   = [for probe in ["live", "smoke"] : probe if probe == "live" || random_integer.slot.result > 0]
    zones    = toset(["m", random_pet.role.id])
    pinned   = var.round > 0 ? var.round : random_integer.slot.result
    fromCall = module.tenant["a"].gate
  })]
}

resource "helm_release" "whole_entry" {
  name             = "whole-entry"
  chart            = "../charts/app-1"
  namespace        = "plan-partial"
  create_namespace = true
  wait             = false

  values = [
    yamlencode({ replicas = var.round, image = { tag = "same" } }),
    terraform_data.extra.output.yaml,
    yamlencode({ bucket = "b${var.round}" }),
  ]
}

resource "helm_release" "reformatted" {
  name             = "reformatted"
  chart            = "../charts/app-1"
  namespace        = "plan-partial"
  create_namespace = true
  wait             = false

  values = var.round == 1 ? ["a: true\nb: [1, 2]\n"] : ["# Restyled.\nb:\n  - 1\n  - 2\n", "a: yes"]
}
