version = 1

kube_version  = "1.33"
api_versions  = ["example.com/v1"]
crds          = ["crds"]
chart_mirrors = ["mirror"]
use_charts    = { web = "chart" }
exclude       = ["legacy"]

rules = {
  unknown-field = "error"
  unused-ignore = "off"
}

environment "prod" {
  root            = "app"
  var_files       = ["app/prod.tfvars"]
  terragrunt_json = "rendered.json"
  kube_version    = "1.32"
  api_versions    = ["example.com/v2"]
  crds            = ["crds/pools.yaml"]
}
