resource "terraform_data" "this" {
  input = "inner"
}

output "echo" {
  value = terraform_data.this.output
}
