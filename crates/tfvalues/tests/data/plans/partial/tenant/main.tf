variable "revision" {}

resource "terraform_data" "gate" {
  input = var.revision
}

data "local_file" "motd" {
  filename   = "values.yaml.tftpl"
  depends_on = [terraform_data.gate]
}

resource "terraform_data" "policy" {
  input = jsonencode({ revision = var.revision, motd = data.local_file.motd.content_md5 })
}

output "gate" {
  value = terraform_data.gate.output
}
