terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "3.1.2" }
  }
}

# Stands for a cloud firewall, so that the example needs no account.
resource "terraform_data" "firewall" {
  input = { tags = { owner = "platform" } }
}

module "autoscaler" {
  source = "./autoscaler"

  firewall_id = terraform_data.firewall.id
  node_groups = [
    { name = "general", shape = "medium", max_nodes = 10, disk_gib = 50 },
    { name = "batch", shape = "large", max_nodes = 4, disk_gib = 20 },
  ]

  depends_on = [terraform_data.firewall]
}
