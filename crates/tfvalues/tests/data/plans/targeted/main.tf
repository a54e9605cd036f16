variable "round" {
  type = number
}

resource "terraform_data" "key" {
  triggers_replace = var.round
}

resource "terraform_data" "aimed_at" {
  input = jsonencode({ round = var.round, key = terraform_data.key.id })
}

resource "terraform_data" "left_out" {
  input = jsonencode({ round = var.round })
}
