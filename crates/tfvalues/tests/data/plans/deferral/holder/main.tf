variable "input" {}

resource "terraform_data" "this" {
  input = var.input
}

output "constant" {
  value = "a.txt"
}
