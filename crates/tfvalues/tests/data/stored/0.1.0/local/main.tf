resource "helm_release" "web" {
  name  = "web"
  chart = "../chart"
}
