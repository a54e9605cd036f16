resource "helm_release" "new_name" {
  name             = "moved"
  chart            = "../charts/app-1"
  namespace        = local.namespace
  create_namespace = true
  wait             = false
  values           = [yamlencode({ replicas = var.round, rollout = random_id.rollout.hex })]
}

moved {
  from = helm_release.old_name
  to   = helm_release.new_name
}
