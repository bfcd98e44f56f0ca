{{- $audit := include "portcullis.audit" . | fromJson -}}
{{- if $audit.enabled -}}
{{- $selector := include "portcullis.auditSelectorLabels" . -}}
{{- $volumes := .Values.extraVolumes | default list -}}
{{- $mounts := list -}}
{{- if include "portcullis.policyData" . -}}
  {{- $volumes = prepend $volumes (include "portcullis.policyVolume" . | fromYaml) -}}
  {{- $mounts = list (dict "name" "policies" "mountPath" "/etc/portcullis" "readOnly" true) -}}
{{- end -}}
{{- range .Values.extraVolumeMounts -}}
  {{- if not (has .name (list "tls" "client-ca")) }}{{ $mounts = append $mounts . }}{{ end -}}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "portcullis.auditName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "portcullis.auditLabels" . | nindent 4 }}
spec:
  {{- /* Two at once, with different policies, would undo each other's Events and reports. */}}
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      {{- include "portcullis.podMetadata" (dict "root" . "selector" $selector) | nindent 6 }}
    spec:
      serviceAccountName: {{ quote $audit.serviceAccount.name }}
      {{- with $audit.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- include "portcullis.podSettings" . | nindent 6 }}
      {{- /* Terms that keep the webhook's replicas apart could leave this pod no node. */}}
      {{- with (.Values.affinity | default dict).nodeAffinity }}
      affinity:
        nodeAffinity:
          {{- toYaml . | nindent 10 }}
      {{- end }}
      containers:
        - name: audit
          {{- include "portcullis.containerSettings" (dict "root" . "resources" $audit.resources) | nindent 10 }}
          args:
            - audit
            - --instance={{ include "portcullis.fullname" . }}
            - --metrics-port={{ $audit.metricsPort }}
            - --report-port={{ $audit.reportPort }}
            {{- if not $audit.events }}
            - --no-events
            {{- end }}
            {{- if not $audit.policyReports }}
            - --no-policy-reports
            {{- end }}
            {{- range $audit.ownerLabels }}
            - --owner-label={{ . }}
            {{- end }}
            {{- range include "portcullis.excludedNamespaces" . | fromYamlArray }}
            - --unguarded-namespace={{ . }}
            {{- end }}
            {{- include "portcullis.daemonArgs" . | nindent 12 }}
            {{- range concat (include "portcullis.sharedExtraArgs" . | fromJsonArray) ($audit.extraArgs | default list) }}
            - {{ quote . }}
            {{- end }}
          {{- with .Values.extraEnv }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- /* The page is on loopback, so declaring its port would only have scrapers try it. */}}
          ports:
            - name: metrics
              containerPort: {{ $audit.metricsPort }}
              protocol: TCP
          {{- include "portcullis.probes" . | nindent 10 }}
          {{- with $mounts }}
          volumeMounts:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with $volumes }}
      volumes:
        {{- toYaml . | nindent 8 }}
      {{- end }}
{{- end }}
