{{- $audit := include "portcullis.audit" . | fromJson -}}
{{- if and $audit.enabled .Values.networkPolicy.enabled -}}
{{ include "portcullis.networkPolicy" (dict
  "root" .
  "labels" (include "portcullis.auditLabels" .)
  "selector" (include "portcullis.auditSelectorLabels" .)
  "name" (include "portcullis.auditName" .)
  "ports" (list (list $audit.metricsPort .Values.networkPolicy.metricsFrom))) }}
{{- end }}
