not Terraform
