{{- $audit := include "portcullis.audit" . | fromJson -}}
{{- if and $audit.enabled .Values.metrics.serviceMonitor.enabled -}}
{{- $selector := include "portcullis.auditSelectorLabels" . -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "portcullis.auditName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "portcullis.auditLabels" . | nindent 4 }}
spec:
  clusterIP: None
  selector:
    {{- $selector | nindent 4 }}
  ports:
    - name: metrics
      port: {{ $audit.metricsPort }}
      targetPort: metrics
      protocol: TCP
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "portcullis.auditName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels := merge (dict) (.Values.metrics.serviceMonitor.labels | default dict) (fromYaml $selector) }}
    {{- include "portcullis.labelsWith" (dict "root" . "extra" $labels) | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  endpoints:
    - port: metrics
      path: /metrics
      interval: {{ .Values.metrics.serviceMonitor.interval }}
      {{- /* Otherwise the pod's namespace would take the place of each finding's. */}}
      honorLabels: true
{{- end }}
