resource "helm_release" "listed" {
  name       = "listed"
  repository = "http://127.0.0.1:28879/stable"
  chart      = "app"
  version    = "1.0.0"
}

resource "helm_release" "archive" {
  name       = "archive"
  chart      = "http://127.0.0.1:28879/app-1.1.0.tgz"
}

resource "helm_release" "pulled" {
  name       = "pulled"
  repository = "oci://127.0.0.1:28879/charts"
  chart      = "app"
  version    = "1.1.3"
}

resource "helm_release" "mirrored" {
  name       = "mirrored"
  repository = "http://127.0.0.1:28879/stable"
  chart      = "app"
  version    = "1.2.5"
}
