{{/*
The `audit` values as JSON, with its ports. An upgrade with --reuse-values from a chart without the audit brings none of
their defaults.
*/}}
{{- define "portcullis.audit" -}}
{{- $audit := deepCopy (.Values.audit | default dict) -}}
{{- range list "enabled" "events" "policyReports" }}{{ $_ := set $audit . (dig . true $audit) }}{{ end -}}
{{- $_ := set $audit "resources" (dig "resources" .Values.resources $audit) -}}
{{- $account := $audit.serviceAccount | default dict -}}
{{- $_ := set $account "create" (dig "create" true $account) -}}
{{- $_ := set $account "name" ($account.name | default (include "portcullis.auditName" .)) -}}
{{- $_ := set $audit "serviceAccount" $account -}}
{{- $_ := set $audit "reportPort" 8080 -}}
{{- $_ := set $audit "metricsPort" (eq (int .Values.metrics.port) $audit.reportPort | ternary 9090 .Values.metrics.port) -}}
{{- toJson $audit -}}
{{- end }}

{{/*
Takes needs from a helm-values that did not know the audit. Gives what it will read, as a JSON list: what is looked up,
Namespaces, what is judged by name when it is created, and the workloads that may own that.
*/}}
{{- define "portcullis.inferredAuditRead" -}}
{{- $read := append .read (dict "apiGroups" (list "") "resources" (list "namespaces")) -}}
{{- range $rule := concat .validate .lenient .dryRun -}}
  {{- if has "CREATE" .operations -}}
    {{- $named := list -}}
    {{- range .resources -}}
      {{- if not (regexMatch "[*/]" .) }}{{ $named = append $named . }}{{ end -}}
      {{- if has . (list "pods" "replicasets" "jobs" "*" "*/*") -}}
        {{- $read = concat $read (list
          (dict "apiGroups" (list "") "resources" (list "pods" "replicationcontrollers"))
          (dict "apiGroups" (list "apps") "resources" (list "daemonsets" "deployments" "replicasets" "statefulsets"))
          (dict "apiGroups" (list "batch") "resources" (list "cronjobs" "jobs"))) -}}
      {{- end -}}
    {{- end -}}
    {{- with $named }}{{ $read = append $read (dict "apiGroups" $rule.apiGroups "resources" .) }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- uniq $read | toJson -}}
{{- end }}

{{/* Those of the webhook's extraArgs that choose the policies or the cluster, as a JSON list. */}}
{{- define "portcullis.sharedExtraArgs" -}}
{{- $flags := list "--policies" "--no-bundled" "--config" "--mode" "--reload-seconds" "--kubeconfig" "--context" "--state" "--kube-version" "--without-secrets" -}}
{{- $shared := list -}}
{{- $isShared := false -}}
{{- range .Values.extraArgs -}}
  {{- /* Any other word is the value of the flag before it. */ -}}
  {{- if hasPrefix "--" . }}{{ $isShared = has (splitList "=" . | first) $flags }}{{ end -}}
  {{- if $isShared }}{{ $shared = append $shared . }}{{ end -}}
{{- end -}}
{{- toJson $shared -}}
{{- end }}

{{/* The group of the audit's alerts, as JSON. */}}
{{- define "portcullis.auditAlerts" -}}
{{- $job := printf "job=%q" (include "portcullis.auditName" .) -}}
{{- $leftOut := printf "namespace!~%q" (include "portcullis.excludedNamespaces" . | fromYamlArray | join "|") -}}
{{- $text := .Files.Get "files/audit-alerts.yaml" | replace `job="portcullis-audit"` $job | replace `namespace!~"kube-system|portcullis"` $leftOut -}}
{{- $group := first (fromYaml $text).groups -}}
{{- range $group.rules -}}
  {{- /* An operator who scrapes by other means may have left the audit out, and then its silence means nothing. */ -}}
  {{- if and (eq .alert "PortcullisAuditDown") (not $.Values.metrics.serviceMonitor.enabled) -}}
    {{- $_ := set . "expr" (printf "%s and on () count_over_time(up{%s}[1d])" .expr $job) -}}
  {{- end -}}
{{- end -}}
{{- toJson $group -}}
{{- end }}
