config:
  CMD: echo ${HOME}
  FMT: "{{ .Labels.name }}"
