{{- if .Values.serviceAccount.create -}}
{{ include "portcullis.serviceAccount" (dict
  "root" .
  "labels" (include "portcullis.labels" .)
  "name" (include "portcullis.serviceAccountName" .)
  "annotations" .Values.serviceAccount.annotations) }}
{{- end }}
