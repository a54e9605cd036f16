- id: tfvalues
  name: tfvalues
  description: Check the Helm values of the root modules that use the changed files.
  entry: tfvalues check
  language: system
  files: \.(tf|tofu|tfvars|hcl|json|ya?ml|tftpl|tpl|tmpl|tgz)$
  # One run gets all the files, so that each root is checked once. It uses every core itself.
  require_serial: true
