{{- /* Makes no object. It refuses what values.schema.json cannot say. */ -}}

{{- if and .Values.config .Values.policies.config -}}
  {{- fail "config and policies.config are both set: keep your settings in one, either the values or the file given to helm-values. `--set config=null` drops those that an earlier upgrade set" -}}
{{- end -}}

{{- if and (not .Values.policies.needs) (or .Values.policies.files (not .Values.policies.bundled)) -}}
  {{- fail "policies.needs is empty: run `portcullis helm-values` to derive it from your policies" -}}
{{- end -}}

{{- /* extraArgs may load policies that the chart does not know. */ -}}
{{- if and .Values.config (not (contains "--policies" (toJson .Values.extraArgs))) -}}
  {{- $known := (include "portcullis.needs" . | fromJson).names -}}
  {{- $named := dict -}}
  {{- range $name, $_ := .Values.config.policies -}}
    {{- $_ := set $named (printf "config.policies.%s" $name) $name -}}
  {{- end -}}
  {{- range $position, $exemption := .Values.config.exemptions -}}
    {{- range $exemption.policies -}}
      {{- $_ := set $named (printf "config.exemptions[%d].policies: %s" $position .) (splitList "/" . | first) -}}
    {{- end -}}
  {{- end -}}
  {{- range $place, $name := $named -}}
    {{- if not (has $name $known) -}}
      {{- fail (printf "%s: there is no such policy. There are: %s" $place (join ", " $known)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- /* A colon before the last slash is a registry's port. */ -}}
{{- if regexMatch "[:@][^/]*$" .Values.image.repository -}}
  {{- fail (printf "image.repository %s ends in a tag or digest: give that as image.tag or image.digest" .Values.image.repository) -}}
{{- end -}}

{{- if eq (int .Values.webhook.port) (int .Values.metrics.port) -}}
  {{- fail "webhook.port and metrics.port must differ" -}}
{{- end -}}

{{- if and (eq .Values.tls.source "existing-secret") (not .Values.tls.existingSecret.name) -}}
  {{- fail "tls.existingSecret.name is required when tls.source is existing-secret" -}}
{{- end -}}

{{- $audit := include "portcullis.audit" . | fromJson -}}
{{- if and $audit.enabled (eq $audit.serviceAccount.name (include "portcullis.serviceAccountName" .)) -}}
  {{- fail "audit.serviceAccount.name and serviceAccount.name must differ, or the webhook would get the audit's rights to write" -}}
{{- end -}}

{{- range list (list "resources" .Values.resources) (list "audit.resources" $audit.resources) -}}
  {{- $place := first . -}}
  {{- $resources := last . | default dict -}}
  {{- range $name, $request := $resources.requests -}}
    {{- $limit := get ($resources.limits | default dict) $name -}}
    {{- if and $request $limit -}}
      {{- if gt (include "portcullis.amount" $request | float64) (include "portcullis.amount" $limit | float64) -}}
        {{- fail (printf "%s.requests.%s is %v, which is more than %s.limits.%s, %v" $place $name $request $place $name $limit) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
