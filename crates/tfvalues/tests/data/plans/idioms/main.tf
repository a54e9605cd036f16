terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.1.2" }
  }
}

variable "round" {
  type = number
}

resource "random_pet" "id" {
  keepers = { round = var.round }
}

resource "random_pet" "shard" {
  count = var.round + 1
}

resource "random_password" "database" {
  length  = 8
  special = false
  keepers = { round = var.round }
}

locals {
  id     = random_pet.id.id
  labels = { id = local.id, round = "r${var.round}" }
  rendered = templatefile("values.yaml.tftpl", {
    round  = var.round
    id     = local.id
    labels = local.labels
    hosts  = random_pet.shard[*].id
  })

  documents = {
    template  = local.rendered
    decoded   = yamlencode(merge(yamldecode(local.rendered), { extra = var.round }))
    trimmed   = trimspace(chomp("id: \"${local.id}\"\nround: ${var.round}\n"))
    formatted = format("id: %q\nround: %d\n", local.id, var.round)
    joined    = join("\n", ["id: \"${local.id}\"", "round: ${var.round}"])
    replaced  = replace(yamlencode(local.labels), "\"round\"", "\"turn\"")
    unquoted  = replace(yamlencode(local.labels), "/((?:^|\n)[\\s-]*)\"([\\w-]+)\":/", "$1$2:")
    filled    = replace("id: \"ID\"\nround: ${var.round}\n", "ID", local.id)
    heredoc   = <<-YAML
      id: "${local.id}"
      round: ${var.round}
    YAML
    chosen    = var.round > 0 ? yamlencode(local.labels) : ""
    attempted = try(yamlencode(local.labels), "")
    coalesced = coalesce("", yamlencode(local.labels))
    nested    = yamlencode({ config = jsonencode(local.labels), sum = sha256(jsonencode(local.labels)), round = var.round })
    recoded   = jsonencode(jsondecode(jsonencode(local.labels)))
    functions = yamlencode({
      tried    = try(local.labels, {})
      looked   = lookup(local.labels, "round", "")
      mapped   = tomap(local.labels)
      zipped   = zipmap(["a", "b"], [local.id, "r${var.round}"])
      env      = [for name, value in local.labels : { name = upper(name), value = value }]
      present  = { for name, value in local.labels : name => value if value != null }
      flat     = flatten([["r${var.round}"], [local.id]])
      shards   = random_pet.shard[*].id
      count    = length(random_pet.shard)
      picked   = element(random_pet.shard[*].id, 1)
      listed   = formatlist("%s:${var.round}", random_pet.shard[*].id)
      password = random_password.database.result
    })
    keyed = yamlencode({ round = var.round, byId = { (local.id) = 1 } })
  }
}

resource "terraform_data" "document" {
  for_each = toset(keys(local.documents))
  input    = local.documents[each.key]
}

module "addon" {
  source = "./addon"

  identity = { role = "roles/${local.id}", size = var.round }
  values   = ["", "replicas: ${var.round}"]
  set = [
    { name = "annotations.example\\.test/id", value = local.id },
    { name = "tag", value = "1.${var.round}0", type = "string" },
    { name = "zones", value = "{a,r${var.round},${local.id}}" },
  ]
}
