variable "values" {
  type    = list(string)
  default = []
}

variable "set" {
  type    = any
  default = []
}

variable "identity" {
  type = object({ role = string, ttl = optional(number, 60), size = number })
}

variable "create" {
  type    = bool
  default = true
}

resource "helm_release" "this" {
  count = var.create ? 1 : 0

  name             = "addon"
  chart            = "../charts/app-1"
  namespace        = "plan-idioms"
  create_namespace = true
  wait             = false

  values = compact(concat([yamlencode({ identity = var.identity })], var.values))
  set    = [for set in var.set : { name = set.name, value = set.value, type = try(set.type, null) }]
}
