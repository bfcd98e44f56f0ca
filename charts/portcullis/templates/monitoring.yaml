{{- $fullname := include "portcullis.fullname" . -}}
{{- if .Values.metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $fullname }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "portcullis.labelsWith" (dict "root" . "extra" .Values.metrics.serviceMonitor.labels) | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "portcullis.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: metrics
      path: /metrics
      interval: {{ .Values.metrics.serviceMonitor.interval }}
{{- end }}
{{- if .Values.metrics.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $fullname }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "portcullis.labelsWith" (dict "root" . "extra" .Values.metrics.prometheusRule.labels) | nindent 4 }}
spec:
  {{- /* The Prometheus Operator names the job after the Service. */}}
  {{- $target := printf "job=%q, namespace=%q" $fullname .Release.Namespace }}
  {{- $groups := (.Files.Get "files/alerts.yaml" | replace "job=\"portcullis\"" $target | fromYaml).groups }}
  {{- if (include "portcullis.audit" . | fromJson).enabled }}
    {{- $groups = append $groups (include "portcullis.auditAlerts" . | fromJson) }}
  {{- end }}
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
{{- if .Values.metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $fullname }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "portcullis.labelsWith" (dict "root" . "extra" .Values.metrics.dashboard.labels) | nindent 4 }}
data:
  portcullis.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
