{{- define "portcullis.name" -}}
{{- .Values.nameOverride | default .Chart.Name -}}
{{- end }}

{{/* It names the Service too, so it must start with a letter, hold no dot and fit in 63 characters. */}}
{{- define "portcullis.fullname" -}}
{{- $name := include "portcullis.name" . -}}
{{- $derived := contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name) -}}
{{- if regexMatch "^[0-9]" $derived }}{{ $derived = printf "%s-%s" $name .Release.Name }}{{ end -}}
{{- .Values.fullnameOverride | default $derived | replace "." "-" | trunc 63 | trimAll "-" -}}
{{- end }}

{{/*
Of everything that `helm test` makes. Helm first deletes whatever has that name, a namespace included, so it must be one
that nobody would choose.
*/}}
{{- define "portcullis.testName" -}}
{{- $digest := printf "%s/%s" .Release.Namespace .Release.Name | sha256sum | trunc 8 -}}
{{- include "portcullis.fullname" . | trunc 49 }}-test-{{ $digest -}}
{{- end }}

{{/* It may name a Service too. A digest keeps two long names apart once they are cut. */}}
{{- define "portcullis.auditName" -}}
{{- $name := include "portcullis.fullname" . -}}
{{- if gt (len $name) 57 }}{{ $name = printf "%s-%s" (trunc 48 $name) (sha256sum $name | trunc 8) }}{{ end -}}
{{- $name }}-audit
{{- end }}

{{- define "portcullis.serviceAccountName" -}}
{{- .Values.serviceAccount.name | default (include "portcullis.fullname" .) -}}
{{- end }}

{{- define "portcullis.tlsSecretName" -}}
{{- if eq .Values.tls.source "existing-secret" -}}
{{- .Values.tls.existingSecret.name -}}
{{- else -}}
{{- include "portcullis.fullname" . }}-{{ eq .Values.tls.source "cert-manager" | ternary "cert-manager-tls" "tls" }}
{{- end -}}
{{- end }}

{{- define "portcullis.image" -}}
{{- with .Values.image -}}
{{ .repository }}:{{ kindIs "float64" .tag | ternary (int64 .tag) .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}
{{- end -}}
{{- end }}

{{- define "portcullis.selectorLabels" -}}
app.kubernetes.io/name: {{ include "portcullis.name" . | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: webhook
{{- end }}

{{/* Takes `root`, and `extra` labels that win over the usual ones. */}}
{{- define "portcullis.labelsWith" -}}
{{- $chart := .root.Chart -}}
{{- $standard := dict
  "app.kubernetes.io/version" $chart.AppVersion
  "app.kubernetes.io/managed-by" .root.Release.Service
  "helm.sh/chart" (printf "%s-%s" $chart.Name $chart.Version | replace "+" "_" | trunc 63 | trimSuffix "-") -}}
{{- $selector := include "portcullis.selectorLabels" .root | fromYaml -}}
{{- merge (dict) (.extra | default dict) $selector $standard (.root.Values.commonLabels | default dict) | toYaml -}}
{{- end }}

{{- define "portcullis.labels" -}}
{{- include "portcullis.labelsWith" (dict "root" .) -}}
{{- end }}

{{- define "portcullis.auditSelectorLabels" -}}
{{- set (include "portcullis.selectorLabels" . | fromYaml) "app.kubernetes.io/component" "audit" | toYaml -}}
{{- end }}

{{- define "portcullis.auditLabels" -}}
{{- include "portcullis.labelsWith" (dict "root" . "extra" (include "portcullis.auditSelectorLabels" . | fromYaml)) -}}
{{- end }}
