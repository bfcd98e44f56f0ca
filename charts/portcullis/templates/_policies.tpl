{{/* The text of the config file, or nothing. */}}
{{- define "portcullis.config" -}}
{{- if .Values.config -}}
{{- toYaml .Values.config -}}
{{- else -}}
{{- .Values.policies.config -}}
{{- end -}}
{{- end }}

{{/*
What the policies need, as JSON: the keys of `policies.needs`, with `isStale` if they were derived from something else
than what the pods will load.

The needs of the bundled policies are a file rather than default values, which --reuse-values would carry over from the
previous chart. Needs that helm-values derived from other bundled policies than this chart's are widened by the file's.
*/}}
{{- define "portcullis.needs" -}}
{{- $policies := .Values.policies -}}
{{- $bundled := .Files.Get "files/bundled-needs.yaml" | fromYaml -}}
{{- $needs := deepCopy ($policies.needs | default $bundled) -}}
{{- range list "lenient" "changes" "claims" "mutateIf" "validateIf" -}}
  {{- $_ := set $needs . (get $needs . | default list) -}}
{{- end -}}

{{- if not (hasKey $needs "auditRead") -}}
  {{- $inferred := include "portcullis.inferredAuditRead" $needs | fromJsonArray -}}
  {{- $_ := set $needs "auditRead" (concat $inferred ($policies.bundled | ternary $bundled.auditRead list) | uniq) -}}
{{- end -}}

{{- $digests := sha256sum ($policies.config | default "") -}}
{{- range $policies.files }}{{ $digests = print $digests (sha256sum .content) }}{{ end -}}
{{- $hasOtherSources := ne (get $needs "sourcesDigest") (print "sha256:" (sha256sum $digests)) -}}
{{- $hasOtherBundled := and $policies.bundled (ne $needs.bundledDigest $bundled.bundledDigest) -}}
{{- $loadsMore := regexMatch "--(policies|config)" (toJson .Values.extraArgs) -}}
{{- $_ := set $needs "isStale" (or $hasOtherSources $hasOtherBundled $loadsMore) -}}

{{- if $hasOtherBundled -}}
  {{- $enforcing := not (empty (concat $needs.validate $needs.claims)) -}}
  {{- $judged := concat $needs.validate $needs.dryRun $bundled.validate | uniq -}}
  {{- range list "mutate" "lenient" "changes" "claims" "read" "auditRead" "names" -}}
    {{- $_ := set $needs . (concat (get $needs .) (get $bundled .) | uniq) -}}
  {{- end -}}
  {{- $_ := set $needs "validate" ($enforcing | ternary $judged list) -}}
  {{- $_ := set $needs "dryRun" ($enforcing | ternary list $judged) -}}
  {{- /* The lists may overlap now. The claim keeps what is judged from the webhook for changes. */ -}}
  {{- $_ := set $needs "claims" ($enforcing | ternary (append $needs.claims (dict "rules" $judged "expression" "true")) list) -}}
{{- end -}}

{{- $config := .Values.config | default dict -}}
{{- $isTuned := or $needs.isStale $config.tables -}}
{{- range $config.policies }}{{ $isTuned = or $isTuned (get (. | default dict) "params") }}{{ end -}}
{{- if $needs.isStale -}}
  {{- /* An author's file may change what any bundled rule does. Without one, the chart's own conditions are right. */ -}}
  {{- $isOnlyBundled := and $policies.bundled (not $policies.files) (not $loadsMore) -}}
  {{- $configMaps := list -}}
  {{- if not (include "portcullis.covers" (dict "rules" (concat $needs.validate $needs.lenient $needs.dryRun) "group" "" "resource" "configmaps")) -}}
    {{- $configMaps = list (dict "name" "configmaps" "resources" (list "configmaps") "operations" (list "CREATE" "UPDATE" "DELETE") "expression" "‹suggested›") -}}
  {{- end -}}
  {{- $_ := set $needs "mutateIf" ($isOnlyBundled | ternary $bundled.mutateIf list) -}}
  {{- $_ := set $needs "validateIf" ($isOnlyBundled | ternary $bundled.validateIf $configMaps) -}}
  {{- range $needs.claims }}{{ $_ := unset (set . "expression" "true") "anySettings" }}{{ end -}}
{{- end -}}
{{- if $isTuned -}}
  {{- range concat $needs.mutateIf $needs.validateIf $needs.claims -}}
    {{- $_ := set . "expression" (.anySettings | default .expression) -}}
  {{- end -}}
{{- end -}}
{{- toJson $needs -}}
{{- end }}

{{/* Takes `rules` (webhook or RBAC) and `allowed`. Gives them as a JSON list, without Secrets unless allowed. */}}
{{- define "portcullis.guardSecrets" -}}
{{- $kept := list -}}
{{- range .rules -}}
  {{- $resources := .resources -}}
  {{- if and (not $.allowed) (or (has "" .apiGroups) (has "*" .apiGroups)) -}}
    {{- $resources = without $resources "secrets" -}}
  {{- end -}}
  {{- if $resources -}}
    {{- $kept = append $kept (set (deepCopy .) "resources" $resources) -}}
  {{- end -}}
{{- end -}}
{{- toJson $kept -}}
{{- end }}

{{/* The data of the ConfigMap, or nothing. Its keys cannot hold a slash, so the volume maps them back to paths. */}}
{{- define "portcullis.policyData" -}}
{{- $data := dict -}}
{{- with include "portcullis.config" . -}}
  {{- $_ := set $data "config.yaml" . -}}
{{- end -}}
{{- range $position, $file := .Values.policies.files -}}
  {{- $_ := set $data (include "portcullis.policyKey" (list $position $file)) $file.content -}}
{{- end -}}
{{- if $data }}{{ toYaml $data }}{{ end -}}
{{- end }}

{{- define "portcullis.policyKey" -}}
{{- first . }}-{{ regexReplaceAll "[^-._a-zA-Z0-9]" (base (last .).path) "_" | trunc 200 -}}
{{- end }}

{{/*
Named after its content. A change then rolls the pods, no kubelet can mount a cached older copy, and pods of the
previous release are never handed policies that were written for the next.
*/}}
{{- define "portcullis.configMapName" -}}
{{- include "portcullis.fullname" . }}-policies-{{ include "portcullis.policyData" . | sha256sum | trunc 10 -}}
{{- end }}

{{- define "portcullis.policyVolume" -}}
name: policies
configMap:
  name: {{ include "portcullis.configMapName" . }}
  items:
    {{- if include "portcullis.config" . }}
    - key: config.yaml
      path: config.yaml
    {{- end }}
    {{- range $position, $file := .Values.policies.files }}
    - key: {{ include "portcullis.policyKey" (list $position $file) | quote }}
      path: {{ printf "policies/%v/%s" $file.directory $file.path | quote }}
    {{- end }}
{{- end }}

{{/* The arguments that choose policies, as a JSON list. */}}
{{- define "portcullis.policyArgs" -}}
{{- $args := .Values.policies.bundled | ternary list (list "--no-bundled") -}}
{{- range .Values.policies.files -}}
  {{- $args = append $args (printf "--policies=/etc/portcullis/policies/%v" .directory) -}}
{{- end -}}
{{- if include "portcullis.config" . -}}
  {{- $args = append $args "--config=/etc/portcullis/config.yaml" -}}
{{- end -}}
{{- uniq $args | toJson -}}
{{- end }}
