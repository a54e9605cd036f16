replicaCount: 2
---
config:
  THEME: dark
