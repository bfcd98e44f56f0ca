{{- $needs := include "portcullis.needs" . | fromJson -}}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  {{- include "portcullis.webhookMetadata" . | nindent 2 }}
webhooks:
  {{- /* Called again if a later webhook changes the object, which is safe because every patch is idempotent. */}}
  - reinvocationPolicy: IfNeeded
    {{- include "portcullis.webhook" (dict "root" . "name" "mutate" "path" "/mutate" "failurePolicy" "Ignore" "rules" $needs.mutate "derived" $needs.mutateIf) | nindent 4 }}
---
{{- $open := dict "root" . "path" "/validate" "failurePolicy" "Ignore" "derived" $needs.validateIf }}
{{- $lenient := concat $needs.lenient (include "portcullis.changeRules" . | fromJsonArray) }}
{{- $webhooks := list (merge (dict "name" "validate" "rules" (concat $needs.validate $needs.dryRun $lenient)) $open) }}
{{- if include "portcullis.failsClosed" . }}
  {{- /* What is lenient or in dry-run goes to webhooks of its own, which fail open. No request matches two of them. */}}
  {{- $claimedRules := list }}
  {{- $tests := list }}
  {{- range include "portcullis.claims" . | fromJsonArray }}
    {{- $claimedRules = concat $claimedRules .rules | uniq }}
    {{- $test := include "portcullis.matching" .rules }}
    {{- $tests = append $tests (eq .expression "true" | ternary $test (printf "(%s) && (%s)" $test .expression)) | uniq }}
  {{- end }}
  {{- $isClaimed := join " || " $tests | replace "‹suggested›" (include "portcullis.isSuggested" .) }}
  {{- /* Only a wildcard or a claim brings a lenient request to the closed webhook. */}}
  {{- $contested := regexMatch `"(apiGroups|resources)":\[[^]]*\*` (toJson $needs.validate) | ternary $lenient list | concat $claimedRules }}
  {{- $isStrict := dict }}
  {{- with $contested }}
    {{- $_ := set $isStrict "fails-closed" (list (printf "!(%s)" (include "portcullis.matching" .)) $isClaimed | compact | join " || ") }}
  {{- end }}
  {{- $strictRules := concat $needs.validate $claimedRules | uniq }}
  {{- $closed := merge (dict "name" "validate" "failurePolicy" "Fail" "rules" $strictRules "conditions" (deepCopy $isStrict)) $open }}
  {{- $webhooks = list $closed }}
  {{- with $lenient }}
    {{- $conditions := empty $isClaimed | ternary dict (dict "fails-open" (printf "!(%s)" $isClaimed)) }}
    {{- $webhooks = append $webhooks (merge (dict "name" "changes" "rules" . "conditions" $conditions) $open) }}
  {{- end }}
  {{- with $needs.dryRun }}
    {{- $webhooks = append $webhooks (merge (dict "name" "dry-run-policies" "rules" .) $open) }}
  {{- end }}
  {{- with include "portcullis.inDryRunNamespace" . }}
    {{- $_ := set $closed.conditions "not-a-dry-run-namespace" (printf "!(%s)" .) }}
    {{- $conditions := set $isStrict "dry-run-namespace" . }}
    {{- $webhooks = append $webhooks (merge (dict "name" "dry-run-namespaces" "rules" $strictRules "conditions" $conditions) $open) }}
  {{- end }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "portcullis.webhookMetadata" . | nindent 2 }}
webhooks:
  {{- range $webhooks }}
  - {{ include "portcullis.webhook" . | nindent 4 | trim }}
  {{- end }}
