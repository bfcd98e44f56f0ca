{{/* What the webhook's pods share with the audit's and with that of `helm test`. */}}
{{- define "portcullis.podSettings" -}}
enableServiceLinks: false
{{- range $field, $value := dict "securityContext" .Values.podSecurityContext "imagePullSecrets" .Values.imagePullSecrets "nodeSelector" .Values.nodeSelector "tolerations" .Values.tolerations }}
{{- with $value }}
{{ $field }}:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes `root` and `resources`. */}}
{{- define "portcullis.containerSettings" -}}
image: {{ include "portcullis.image" .root | quote }}
imagePullPolicy: {{ .root.Values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
{{- /* The API server reads a limit of null as one of 0. */}}
{{- $resources := deepCopy (.resources | default dict) }}
{{- range $amounts := $resources }}
  {{- range $name, $amount := $amounts }}{{ if kindIs "invalid" $amount }}{{ $_ := unset $amounts $name }}{{ end }}{{ end }}
{{- end }}
{{- range $field, $value := dict "securityContext" .root.Values.securityContext "resources" $resources }}
{{- with $value }}
{{ $field }}:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes `root`, and the `selector` as YAML, which no label of the operator's can override. */}}
{{- define "portcullis.podMetadata" -}}
labels:
  {{- $labels := merge (fromYaml .selector) (.root.Values.podLabels | default dict) }}
  {{- include "portcullis.labelsWith" (dict "root" .root "extra" $labels) | nindent 2 }}
{{- with .root.Values.podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The arguments that `serve` and `audit` get alike, as lines of a YAML list. */}}
{{- define "portcullis.daemonArgs" -}}
- --log-level={{ .Values.logLevel }}
{{- /* `--mode=enforce` would override a default of dry-run in the config. */}}
{{- if eq .Values.mode "dry-run" }}
- --mode=dry-run
{{- end }}
{{- if not .Values.secrets.read }}
- --without-secrets
{{- end }}
{{- range include "portcullis.policyArgs" . | fromJsonArray }}
- {{ quote . }}
{{- end }}
{{- end }}

{{- define "portcullis.probes" -}}
{{- /* Two minutes, for a node that is starting all its pods at once. */ -}}
startupProbe:
  httpGet: {path: /healthz, port: metrics}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 120
readinessProbe:
  httpGet: {path: /readyz, port: metrics}
  periodSeconds: 2
  timeoutSeconds: 5
  failureThreshold: 3
{{- /* Patient, because restarting a busy pod only adds to the work. */}}
livenessProbe:
  httpGet: {path: /healthz, port: metrics}
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
{{- end }}
