image:
  tag: v1
