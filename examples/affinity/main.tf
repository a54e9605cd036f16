# The operator must stay off spot nodes. This looks right, plans cleanly, and fails at apply.

provider "helm" {}

locals {
  stable_nodes = {
    nodeaffinity = {
      requiredDuringSchedulingIgnoredDuringExecution = {
        nodeSelectorTerms = [{
          matchExpressions = [{ key = "lifecycle", operator = "In", values = ["on-demand"] }]
        }]
      }
    }
  }
}

resource "helm_release" "scaler" {
  name  = "scaler"
  chart = "${path.module}/chart"

  set = [{
    name  = "operator.affinity"
    value = jsonencode(local.stable_nodes)
  }]
}
