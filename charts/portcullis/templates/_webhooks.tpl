{{/* "true" if any request is refused when Portcullis cannot be reached. */}}
{{- define "portcullis.failsClosed" -}}
{{- $config := .Values.config | default dict -}}
{{- $enforcing := ne ($config.mode | default "enforce") "dry-run" -}}
{{- range $config.policies -}}
  {{- if eq (get (. | default dict) "mode") "enforce" }}{{ $enforcing = true }}{{ end -}}
{{- end -}}
{{- $needs := include "portcullis.needs" . | fromJson -}}
{{- if and (eq .Values.failurePolicy "Fail") (eq .Values.mode "enforce") $enforcing (or $needs.validate (include "portcullis.claims" . | fromJsonArray)) }}true{{ end -}}
{{- end }}

{{/* The claims that hold under the chart's settings, as a JSON list. A rule's holds while it enforces and may deny. */}}
{{- define "portcullis.claims" -}}
{{- $config := .Values.config | default dict -}}
{{- $holding := list -}}
{{- range (include "portcullis.needs" . | fromJson).claims -}}
  {{- $holds := true -}}
  {{- if .policy -}}
    {{- $policy := get ($config.policies | default dict) .policy | default dict -}}
    {{- $rule := get ($policy.rules | default dict) .rule | default dict -}}
    {{- $action := $rule.action | default $policy.action -}}
    {{- $denies := or (eq ($action | default .action) "deny") (and (not $action) (eq .onError "deny")) -}}
    {{- $enforces := eq ($policy.mode | default $config.mode | default "enforce") "enforce" -}}
    {{- $holds = and $denies $enforces (dig "enabled" true $policy) (dig "enabled" true $rule) -}}
  {{- end -}}
  {{- $rules := include "portcullis.guardSecrets" (dict "rules" .rules "allowed" $.Values.secrets.receive) | fromJsonArray -}}
  {{- if and $holds $rules }}{{ $holding = append $holding (set . "rules" $rules) }}{{ end -}}
{{- end -}}
{{- toJson $holding -}}
{{- end }}

{{/*
The rules for what is sent only to tell what it breaks, as a JSON list. A Secret can break nothing that is known unless
Secrets are read. Without matchConditions, every write to a Node or a ConfigMap would be a call, so none is.
*/}}
{{- define "portcullis.changeRules" -}}
{{- $allowed := and .Values.secrets.read .Values.secrets.receive -}}
{{- $kept := list -}}
{{- range include "portcullis.guardSecrets" (dict "rules" (include "portcullis.needs" . | fromJson).changes "allowed" $allowed) | fromJsonArray -}}
  {{- if and (has "" .apiGroups) (not (include "portcullis.hasMatchConditions" $)) -}}
    {{- $_ := set . "resources" (without .resources "nodes" "configmaps") -}}
  {{- end -}}
  {{- if .resources }}{{ $kept = append $kept . }}{{ end -}}
{{- end -}}
{{- toJson $kept -}}
{{- end }}

{{/* A CEL test for the config's dryRunNamespaces, or nothing. They may be patterns, which no label selector can say. */}}
{{- define "portcullis.inDryRunNamespace" -}}
{{- $patterns := list -}}
{{- range (include "portcullis.config" . | fromYaml).dryRunNamespaces -}}
  {{- $patterns = append $patterns (toString .) -}}
{{- end -}}
{{- with $patterns -}}
has(request.namespace) && request.namespace.matches({{ include "portcullis.pattern" . }})
{{- end -}}
{{- end }}

{{/* Takes `rules`, `group` and `resource`. "true" if the rules send that resource. */}}
{{- define "portcullis.covers" -}}
{{- $covered := "" -}}
{{- range .rules -}}
  {{- $group := or (has $.group .apiGroups) (has "*" .apiGroups) -}}
  {{- $resource := or (has $.resource .resources) (has "*" .resources) (has "*/*" .resources) -}}
  {{- if and $group $resource }}{{ $covered = "true" }}{{ end -}}
{{- end -}}
{{- $covered -}}
{{- end }}

{{- define "portcullis.excludedNamespaces" -}}
{{- concat (list "kube-system" .Release.Namespace) (.Values.webhook.excludeNamespaces | default list) | uniq | toYaml -}}
{{- end }}

{{- define "portcullis.webhookMetadata" -}}
name: {{ include "portcullis.fullname" . }}
labels:
  {{- include "portcullis.labels" . | nindent 2 }}
{{- $annotations := deepCopy (.Values.webhook.annotations | default dict) }}
{{- /* Otherwise AKS rewrites each namespaceSelector, and the next server-side apply conflicts with it. */}}
{{- $annotations = merge $annotations (dict "admissions.enforcer/disabled" "true") }}
{{- if eq .Values.tls.source "cert-manager" }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace (include "portcullis.fullname" .)) }}
{{- end }}
{{- /* For the next upgrade to compare with. */}}
{{- $_ := set $annotations "portcullis/tls-source" .Values.tls.source }}
annotations:
  {{- toYaml $annotations | nindent 2 }}
{{- if include "portcullis.failsClosed" . }}
{{- /* Deleting the namespace takes the pods and Helm's record with it, and must not leave writes refused for good. */}}
{{- with lookup "v1" "Namespace" "" .Release.Namespace }}
ownerReferences:
  - {apiVersion: v1, kind: Namespace, name: {{ quote .metadata.name }}, uid: {{ quote .metadata.uid }}}
{{- end }}
{{- end }}
{{- end }}

{{/*
One webhook. Takes `root`, `name`, `path`, `failurePolicy`, `rules`, its own `conditions` as CEL by name, and the
`derived` ones of the needs.
*/}}
{{- define "portcullis.webhook" -}}
{{- $values := .root.Values -}}
{{- $fullname := include "portcullis.fullname" .root -}}
{{- $rules := include "portcullis.guardSecrets" (dict "rules" .rules "allowed" $values.secrets.receive) | fromJsonArray -}}
{{- $conditions := deepCopy (.conditions | default dict) -}}
{{- if and (not $values.secrets.receive) (include "portcullis.covers" (dict "rules" $rules "group" "" "resource" "secrets")) -}}
  {{- $_ := set $conditions "not-a-secret" "request.resource.group != '' || request.resource.resource != 'secrets'" -}}
{{- end -}}
{{- $rbac := "rbac.authorization.k8s.io" -}}
{{- /* The audit's count while it is off too, since Helm makes them before it updates the webhooks. */ -}}
{{- $isOwnRight := printf "request.resource.resource in ['clusterroles', 'clusterrolebindings'] && has(request.name) && request.name in ['%s', '%s']" $fullname (include "portcullis.auditName" .root) -}}
{{- $coversRights := or (include "portcullis.covers" (dict "rules" $rules "group" $rbac "resource" "clusterroles")) (include "portcullis.covers" (dict "rules" $rules "group" $rbac "resource" "clusterrolebindings")) -}}
{{- if include "portcullis.hasMatchConditions" .root -}}
  {{- $conditions = merge $conditions (include "portcullis.derivedConditions" (dict "root" .root "rules" $rules "derived" .derived) | fromJson) -}}
  {{- if and $coversRights (ne .failurePolicy "Fail") (eq .path "/validate") -}}
    {{- /* No rule may keep Portcullis from being uninstalled. Its other objects are never sent. */ -}}
    {{- $_ := set $conditions "not-its-own-removal" (printf "!(request.operation == 'DELETE' && %s)" $isOwnRight) -}}
  {{- end -}}
{{- end -}}
{{- if eq .failurePolicy "Fail" -}}
  {{- /* What it takes to bring Portcullis back must not wait for Portcullis. Excluding namespaces cannot say these. */ -}}
  {{- /* An API server writes the default roles as it starts, and exits if it cannot. */ -}}
  {{- $_ := set $conditions "not-the-api-server" "request.userInfo.username != 'system:apiserver'" -}}
  {{- if $coversRights -}}
    {{- $_ := set $conditions "not-its-own-rights" (printf "!(%s)" $isOwnRight) -}}
  {{- end -}}
  {{- if or (include "portcullis.covers" (dict "rules" $rules "group" "" "resource" "nodes")) (include "portcullis.covers" (dict "rules" $rules "group" "coordination.k8s.io" "resource" "leases")) -}}
    {{- $_ := set $conditions "not-a-node-heartbeat" "!(request.resource.resource in ['nodes', 'leases'] && has(request.userInfo.groups) && 'system:nodes' in request.userInfo.groups)" -}}
  {{- end -}}
{{- end -}}
name: {{ .name }}.portcullis.svc
admissionReviewVersions: [v1]
sideEffects: None
matchPolicy: Equivalent
failurePolicy: {{ .failurePolicy }}
timeoutSeconds: {{ $values.webhook.timeoutSeconds }}
clientConfig:
  service:
    name: {{ $fullname }}
    namespace: {{ .root.Release.Namespace | quote }}
    path: {{ .path }}
    port: 443
  {{- /* Otherwise the field is left out, not empty, so that no upgrade or GitOps sync claims it from the injector. */}}
  {{- if and (eq $values.tls.source "existing-secret") $values.tls.existingSecret.caBundle }}
  caBundle: {{ $values.tls.existingSecret.caBundle | b64enc }}
  {{- end }}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
        {{- include "portcullis.excludedNamespaces" .root | nindent 8 }}
{{- with $conditions }}
{{- if not (include "portcullis.hasMatchConditions" $.root) }}
  {{- fail (printf "these settings are safe only with matchConditions, which Kubernetes %s would drop: they need 1.28" $.root.Capabilities.KubeVersion.Version) }}
{{- end }}
matchConditions:
  {{- range $name, $expression := . }}
  - name: {{ $name }}
    expression: {{ quote $expression }}
  {{- end }}
{{- end }}
{{- with $rules }}
rules:
  {{- range . }}
  {{- /* The list is atomic: were the API server to fill in the scope, it would never equal what was applied. */}}
  - {{ set . "scope" "*" | toYaml | nindent 4 | trim }}
  {{- end }}
{{- end }}
{{- end }}
