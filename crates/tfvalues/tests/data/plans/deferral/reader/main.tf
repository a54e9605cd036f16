variable "file" {
  default = "a.txt"
}

data "local_file" "this" {
  filename = var.file
}

output "content" {
  value = data.local_file.this.content
}
