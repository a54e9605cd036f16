variable "node_pools" {
  description = "The cluster's node pools, by name."
  type = map(object({
    machine   = string
    min_nodes = number
    max_nodes = number
    spot      = optional(bool, false)
  }))

  validation {
    condition     = alltrue([for pool in values(var.node_pools) : pool.min_nodes <= pool.max_nodes])
    error_message = "No pool may have min_nodes above max_nodes."
  }
}

variable "region" {
  type    = string
  default = "eu-west-1"
}

output "node_pools" {
  value = var.node_pools
}
