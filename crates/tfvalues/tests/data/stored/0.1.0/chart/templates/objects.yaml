apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
  annotations: {{ toJson .Values.annotations }}
spec:
  hostnetwork: true
  securityContext: {{- toYaml .Values.security | nindent 4 }}
  containers: [{name: web, image: web}]
{{- if and (eq .Capabilities.KubeVersion.Minor "32") (.Capabilities.APIVersions.Has "example.com/v2") }}
---
apiVersion: example.com/v1
kind: Pool
metadata:
  name: {{ .Release.Name }}
{{- end }}
