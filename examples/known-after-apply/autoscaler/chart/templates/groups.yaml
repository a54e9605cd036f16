{{- range .Values.nodeGroups }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: node-group-{{ .name }}
data:
  firewall: {{ $.Values.firewall | quote }}
  disk: {{ .diskGiB }}Gi
  cpuLimit: {{ .limits.cpu | quote }}
{{- end }}
