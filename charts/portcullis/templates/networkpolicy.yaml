{{- if .Values.networkPolicy.enabled -}}
{{ include "portcullis.networkPolicy" (dict
  "root" .
  "labels" (include "portcullis.labels" .)
  "selector" (include "portcullis.selectorLabels" .)
  "name" (include "portcullis.fullname" .)
  "ports" (list
    (list .Values.webhook.port .Values.networkPolicy.webhookFrom)
    (list .Values.metrics.port .Values.networkPolicy.metricsFrom))) }}
{{- end }}
