security: {}
annotations: {}
