variable "round" {
  type = number
}

resource "random_integer" "shards" {
  count = var.round - 1
  min   = 1
  max   = 2
}

locals {
  extra = [for shard in random_integer.shards : "shard-${shard.result}"]
}

resource "terraform_data" "counted" {
  count = sum(concat([1], random_integer.shards[*].result))
}

module "sites" {
  source   = "./site"
  for_each = toset(concat(["www"], local.extra, ["docs"]))
}
