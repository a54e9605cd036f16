terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "2.17.0"
    }
  }
}

provider "helm" {}

resource "helm_release" "app" {
  name             = "app"
  namespace        = "harmless-spellings"
  create_namespace = true
  chart            = "${path.module}/../../charts/webapp"
  wait             = false

  values = [<<-YAML
    replicaCount: 02
    debug:
      enabled: off
    serviceAccount:
      create: yes
    podSecurityContext:
      runAsUser: 1000000
    resources:
      requests:
        cpu: 0.50
      limits: null
  YAML
  ]
}
