operator:
  image: example/scaler
  replicas: 1
  affinity: {}
