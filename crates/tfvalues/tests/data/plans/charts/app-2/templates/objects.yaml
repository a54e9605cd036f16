apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  replicas: {{ .Values.replicas | quote }}
  bucket: {{ .Values.bucket | quote }}
  nonce: {{ randAlphaNum 8 | quote }}
  layout: v2
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
stringData:
  password: {{ .Values.password | quote }}
  pepper: FAKE-SECRET-pepper-2
