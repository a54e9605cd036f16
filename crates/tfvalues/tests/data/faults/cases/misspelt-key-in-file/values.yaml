image:
  tag: v2
replica_count: 3
