batch:
  machine: large-4
  min_nodes: 0
  max_nodes: 8
  spot: true
