provider "helm" {}

variable "from_file" {}
variable "from_terragrunt" {
  type = map(list(number))
}

# tfvalues-ignore: unread-key it hides nothing
resource "helm_release" "web" {
  name       = "web"
  repository = "oci://127.0.0.1:28879/charts"
  chart      = "web"
  values = [
    file("web.yaml"),
    yamlencode({ security = var.from_file }),
    yamlencode({ security = var.from_terragrunt }),
    yamlencode({ security = { runasuser = 1, runasgroup = 1 }, annotations = { a = sensitive("FAKE-SECRET") } }),
  ]
}
