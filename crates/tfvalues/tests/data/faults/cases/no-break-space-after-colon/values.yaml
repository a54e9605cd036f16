replicaCount: 2
image:
  tag: v1
