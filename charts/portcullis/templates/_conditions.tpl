{{/* "true" if the cluster keeps a webhook's matchConditions. */}}
{{- define "portcullis.hasMatchConditions" -}}
{{- if semverCompare ">=1.28.0-0" .Capabilities.KubeVersion.Version }}true{{ end -}}
{{- end }}

{{/* Takes a list of patterns with stars. Gives a CEL string with the regular expression for any of them. */}}
{{- define "portcullis.pattern" -}}
{{- $parts := list -}}
{{- range . }}{{ $parts = append $parts (regexQuoteMeta . | replace "\\*" ".*") }}{{ end -}}
{{- printf "^(%s)$" (join "|" $parts) | toJson -}}
{{- end }}

{{/* Takes a CEL expression and a list of names. Gives the test that it is one of them. */}}
{{- define "portcullis.isOneOf" -}}
{{- $names := last . | uniq -}}
{{- if eq (len $names) 1 }}{{ first . }} == '{{ first $names }}'{{ else }}{{ first . }} in ['{{ join "', '" $names }}']{{ end -}}
{{- end }}

{{/* A CEL test for a ConfigMap that may be a controller's, before or after the request. */}}
{{- define "portcullis.isSuggested" -}}
{{- $known := .Files.Get "files/controller-config-maps.yaml" | fromYaml -}}
{{- $given := .Values.webhook.configMaps | default dict -}}
{{- $labels := list -}}
{{- range concat $known.labels ($given.labels | default list) -}}
  {{- $key := splitList "=" . | first -}}
  {{- $test := printf "'%s' in o.metadata.labels" $key -}}
  {{- if contains "=" . -}}
    {{- $test = printf "%s && o.metadata.labels['%s'].matches(%s)" $test $key (include "portcullis.pattern" (splitList "=" . | rest)) -}}
  {{- end -}}
  {{- $labels = append $labels $test -}}
{{- end -}}
(request.namespace.matches({{ include "portcullis.pattern" (concat $known.namespaces ($given.namespaces | default list)) }})
{{- "" }} || [object, oldObject].exists(o, o != null && (
{{- "" }}o.metadata.name.matches({{ include "portcullis.pattern" (concat $known.names ($given.names | default list)) }})
{{- "" }} || has(o.metadata.labels) && ({{ join " || " $labels }}))))
{{- end }}

{{/* Takes webhook rules. Gives a CEL test for the requests that they match, in any version. */}}
{{- define "portcullis.matching" -}}
{{- $tests := list -}}
{{- range . -}}
  {{- $common := list -}}
  {{- if not (has "*" .operations) }}{{ $common = append $common (include "portcullis.isOneOf" (list "request.operation" .operations)) }}{{ end -}}
  {{- if not (has "*" .apiGroups) }}{{ $common = append $common (include "portcullis.isOneOf" (list "request.resource.group" .apiGroups)) }}{{ end -}}
  {{- $bySubResource := dict -}}
  {{- range .resources -}}
    {{- $subResource := splitList "/" . | rest | join "" -}}
    {{- $_ := set $bySubResource $subResource (append (get $bySubResource $subResource | default list) (splitList "/" . | first)) -}}
  {{- end -}}
  {{- range $subResource, $resources := $bySubResource -}}
    {{- $parts := $common -}}
    {{- if not (has "*" $resources) }}{{ $parts = append $parts (include "portcullis.isOneOf" (list "request.resource.resource" $resources)) }}{{ end -}}
    {{- if not $subResource -}}
      {{- $parts = append $parts "!has(request.subResource)" -}}
    {{- else if ne $subResource "*" -}}
      {{- $parts = append $parts (printf "has(request.subResource) && request.subResource == '%s'" $subResource) -}}
    {{- end -}}
    {{- $tests = append $tests (join " && " $parts | default "true") -}}
  {{- end -}}
{{- end -}}
{{- uniq $tests | join " || " -}}
{{- end }}

{{/* Takes `root`, a webhook's `rules` and the `derived` conditions. Gives those that bear on it, as JSON by name. */}}
{{- define "portcullis.derivedConditions" -}}
{{- $conditions := dict -}}
{{- range $condition := .derived -}}
  {{- $resources := list -}}
  {{- range $rule := $.rules -}}
    {{- range $condition.operations -}}
      {{- if has . $rule.operations -}}
        {{- range $rule.resources -}}
          {{- $plural := splitList "/" . | first -}}
          {{- if has $plural $condition.resources }}{{ $resources = append $resources $plural }}{{ end -}}
        {{- end -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- if and $resources (ne .expression "true") -}}
    {{- $isResource := include "portcullis.isOneOf" (list "request.resource.resource" (sortAlpha $resources)) -}}
    {{- $isOperation := include "portcullis.isOneOf" (list "request.operation" .operations) -}}
    {{- $expression := printf "!(%s && %s) || %s" $isOperation $isResource .expression -}}
    {{- if contains "‹suggested›" $expression -}}
      {{- $expression = replace "‹suggested›" (include "portcullis.isSuggested" $.root) $expression -}}
    {{- end -}}
    {{- $_ := set $conditions .name $expression -}}
  {{- end -}}
{{- end -}}
{{- toJson $conditions -}}
{{- end }}
