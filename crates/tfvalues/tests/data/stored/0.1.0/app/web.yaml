security:
  fsgroup: 1 # é
