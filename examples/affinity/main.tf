# The operator must stay off spot nodes. All three tries plan cleanly, and none of them works.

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

resource "helm_release" "as_json" {
  name  = "json"
  chart = "${path.module}/chart"

  set = [{ name = "operator.affinity", value = jsonencode(local.stable_nodes) }]
}

resource "helm_release" "as_yaml" {
  name  = "yaml"
  chart = "${path.module}/chart"

  set = [{ name = "operator.affinity", value = yamlencode(local.stable_nodes) }]
}

resource "helm_release" "as_values" {
  name  = "values"
  chart = "${path.module}/chart"

  values = [yamlencode({ operator = { affinity = local.stable_nodes } })]
}
