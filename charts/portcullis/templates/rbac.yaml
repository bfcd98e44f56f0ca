{{- if .Values.rbac.create -}}
{{- $fullname := include "portcullis.fullname" . -}}
{{- $selfManaged := eq .Values.tls.source "self-managed" -}}
{{- $needs := include "portcullis.needs" . | fromJson -}}
{{- $rules := list -}}
{{- range include "portcullis.guardSecrets" (dict "rules" $needs.read "allowed" .Values.secrets.read) | fromJsonArray -}}
  {{- $rules = append $rules (set . "verbs" (list "get" "list" "watch")) -}}
{{- end -}}
{{- if $selfManaged -}}
  {{- $rules = append $rules (dict
    "apiGroups" (list "admissionregistration.k8s.io")
    "resources" (list "mutatingwebhookconfigurations" "validatingwebhookconfigurations")
    "resourceNames" (list $fullname)
    "verbs" (list "get" "watch" "patch")) -}}
{{- end -}}
{{ include "portcullis.clusterRights" (dict
  "root" .
  "labels" (include "portcullis.labels" .)
  "name" $fullname
  "rules" $rules
  "account" (include "portcullis.serviceAccountName" .)) }}
{{- if $selfManaged }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $fullname }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "portcullis.labels" . | nindent 4 }}
rules:
  {{- /* With a name, `create` allows only a server-side apply of that one Secret, should it be deleted. */}}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ include "portcullis.tlsSecretName" . }}]
    verbs: [get, watch, patch, create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $fullname }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "portcullis.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $fullname }}
subjects:
  - kind: ServiceAccount
    name: {{ include "portcullis.serviceAccountName" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
{{- end }}
