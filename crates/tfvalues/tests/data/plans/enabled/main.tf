variable "round" {
  type = number
}

resource "random_id" "bucket" {
  byte_length = 2
  keepers     = { round = var.round }
}

resource "terraform_data" "retired" {
  input = "old"

  lifecycle {
    enabled = var.round == 1
  }
}

resource "terraform_data" "introduced" {
  input = "new"

  lifecycle {
    enabled = var.round == 2
  }
}

resource "terraform_data" "never" {
  lifecycle {
    enabled = false
  }
}

resource "terraform_data" "settings" {
  input = jsonencode({
    bucket     = random_id.bucket.hex
    retired    = try(terraform_data.retired.input, "off")
    introduced = terraform_data.introduced != null ? terraform_data.introduced.input : "off"
    never      = terraform_data.never == null
  })
}
