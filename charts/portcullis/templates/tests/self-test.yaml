{{- /*
The release's own namespace is never reviewed, so the test makes one for its dry runs. That, and the right to create
Pods there, last only as long as the test. The Pod stays for its log.
*/ -}}
{{- $fullname := include "portcullis.fullname" . -}}
{{- $name := include "portcullis.testName" . -}}
{{- $component := dict "app.kubernetes.io/component" "test" -}}
{{- $labels := include "portcullis.labelsWith" (dict "root" . "extra" $component) -}}
{{- $hasFiles := include "portcullis.policyData" . -}}
{{- define "portcullis.testHook" -}}
helm.sh/hook: test
helm.sh/hook-weight: {{ quote . }}
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end -}}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ $name }}
  labels:
    {{- $labels | nindent 4 }}
    {{- /* Pod Security would refuse the Pod on the host network, even in a dry run. */}}
    pod-security.kubernetes.io/enforce: privileged
  annotations:
    {{- include "portcullis.testHook" -2 | nindent 4 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
  annotations:
    {{- include "portcullis.testHook" -1 | nindent 4 }}
{{- $rulesByNamespace := dict
  $name (list
    (dict "apiGroups" (list "") "resources" (list "pods") "verbs" (list "create"))
    (dict "apiGroups" (list "apps") "resources" (list "deployments") "verbs" (list "create")))
  .Release.Namespace (list
    (dict "apiGroups" (list "") "resources" (list "services") "resourceNames" (list $fullname) "verbs" (list "get"))
    (dict "apiGroups" (list "") "resources" (list "pods") "resourceNames" (list $name) "verbs" (list "patch" "delete"))) }}
{{- range $namespace, $rules := $rulesByNamespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels:
    {{- $labels | nindent 4 }}
  annotations:
    {{- include "portcullis.testHook" -1 | nindent 4 }}
rules:
  {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels:
    {{- $labels | nindent 4 }}
  annotations:
    {{- include "portcullis.testHook" -1 | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- $labels | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  restartPolicy: Never
  serviceAccountName: {{ $name }}
  {{- include "portcullis.podSettings" . | nindent 2 }}
  containers:
    - name: test
      {{- include "portcullis.containerSettings" (dict "root" . "resources" .Values.resources) | nindent 6 }}
      command:
        - node
        - --input-type=module
        - --eval
        - |
          {{- .Files.Get "files/self-test.js" | trim | nindent 10 }}
      env:
        - name: NODE_EXTRA_CA_CERTS
          value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
        - name: TEST_NAMESPACE
          value: {{ $name }}
        - name: OWN_POD
          value: /api/v1/namespaces/{{ .Release.Namespace }}/pods/{{ $name }}
        - name: OWNER
          value: /api/v1/namespaces/{{ .Release.Namespace }}/services/{{ $fullname }}
        - name: POLICY_ARGS
          value: {{ include "portcullis.policyArgs" . | quote }}
        - name: MODE
          value: {{ .Values.mode }}
      {{- if $hasFiles }}
      volumeMounts:
        - {name: policies, mountPath: /etc/portcullis, readOnly: true}
  volumes:
    - {{ include "portcullis.policyVolume" . | nindent 6 | trim }}
      {{- end }}
