config:
  REGION: ${region}
