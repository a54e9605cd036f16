variable "firewall_id" {
  type = string
}

variable "node_groups" {
  type = list(object({ name = string, shape = string, max_nodes = number, disk_gib = number }))
}

# Stands for a cloud's catalogue of machine types.
data "local_file" "cores" {
  for_each = toset(var.node_groups[*].shape)
  filename = "${path.module}/cores/${each.key}"
}

locals {
  node_groups = [
    for group in var.node_groups : {
      name    = group.name
      diskGiB = group.disk_gib
      limits  = { cpu = group.max_nodes * tonumber(chomp(data.local_file.cores[group.shape].content)) }
    }
  ]
}

resource "helm_release" "node_groups" {
  name             = "node-groups"
  chart            = "${path.module}/chart"
  namespace        = "plan-example"
  create_namespace = true
  wait             = false

  values = [yamlencode({ firewall = var.firewall_id, nodeGroups = local.node_groups })]
}
