{{- $audit := include "portcullis.audit" . | fromJson -}}
{{- $own := dict "root" . "labels" (include "portcullis.auditLabels" .) -}}
{{- if and $audit.enabled $audit.serviceAccount.create }}
---
{{ include "portcullis.serviceAccount" (merge (pick $audit.serviceAccount "name" "annotations") $own) }}
{{- end }}
{{- if and $audit.enabled .Values.rbac.create }}
{{- $rules := list }}
{{- $read := (include "portcullis.needs" . | fromJson).auditRead }}
{{- range include "portcullis.guardSecrets" (dict "rules" $read "allowed" .Values.secrets.read) | fromJsonArray }}
  {{- $rules = append $rules (set . "verbs" (list "list" "watch")) }}
{{- end }}
{{- $written := dict }}
{{- if $audit.events }}
  {{- $_ := set $written "" (list "events") }}
{{- end }}
{{- if $audit.policyReports }}
  {{- $_ := set $written "wgpolicyk8s.io" (list "clusterpolicyreports" "policyreports") }}
  {{- $_ := set $written "openreports.io" (list "clusterreports" "reports") }}
{{- end }}
{{- range $group, $resources := $written }}
  {{- $rules = append $rules (dict "apiGroups" (list $group) "resources" $resources "verbs" (list "list" "watch" "create" "update" "delete")) }}
{{- end }}
---
{{ include "portcullis.clusterRights" (merge (dict "name" (include "portcullis.auditName" .) "rules" $rules "account" $audit.serviceAccount.name) $own) }}
{{- end }}
