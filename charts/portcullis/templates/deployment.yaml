{{- $fullname := include "portcullis.fullname" . -}}
{{- $selfManaged := eq .Values.tls.source "self-managed" -}}
{{- $hasFiles := include "portcullis.policyData" . -}}
{{- $clientCA := .Values.webhook.clientCA -}}
{{- $volumes := list -}}
{{- if $hasFiles }}{{ $volumes = append $volumes (include "portcullis.policyVolume" . | fromYaml) }}{{ end -}}
{{- if not $selfManaged }}{{ $volumes = append $volumes (dict "name" "tls" "secret" (dict "secretName" (include "portcullis.tlsSecretName" .))) }}{{ end -}}
{{- with $clientCA.configMap }}{{ $volumes = append $volumes (dict "name" "client-ca" "configMap" (dict "name" (toString .))) }}{{ end -}}
{{- $ownPaths := dict "policies" "/etc/portcullis" "tls" "/var/run/portcullis/tls" "client-ca" "/var/run/portcullis/client-ca" -}}
{{- $mounts := list -}}
{{- $names := list -}}
{{- range $volumes -}}
  {{- $mounts = append $mounts (dict "name" .name "mountPath" (get $ownPaths .name) "readOnly" true) -}}
  {{- $names = append $names .name -}}
{{- end -}}
{{- range .Values.extraVolumes -}}
  {{- if or (has .name $names) (hasKey $ownPaths .name) }}{{ fail (printf "extraVolumes: the name %s is taken" .name) }}{{ end -}}
  {{- $volumes = append $volumes . -}}
  {{- $names = append $names .name -}}
{{- end -}}
{{- range .Values.extraVolumeMounts -}}
  {{- if not (has .name $names) }}{{ fail (printf "extraVolumeMounts: there is no volume %s in extraVolumes" .name) }}{{ end -}}
  {{- $mounts = append $mounts . -}}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $fullname }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "portcullis.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicaCount }}
  {{- /* Time for every node to route to a new pod before an old one is stopped. */}}
  minReadySeconds: 3
  strategy:
    type: RollingUpdate
    rollingUpdate:
      {{- /* On the host network a new pod needs the port of an old one, unless a node is to spare. */}}
      maxUnavailable: {{ .Values.hostNetwork | ternary 1 0 }}
      maxSurge: 1
  selector:
    matchLabels:
      {{- include "portcullis.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      {{- include "portcullis.podMetadata" (dict "root" . "selector" (include "portcullis.selectorLabels" .)) | nindent 6 }}
    spec:
      serviceAccountName: {{ include "portcullis.serviceAccountName" . }}
      {{- /* The drain, then the longest that the API server can wait for a call. */}}
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 30 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- include "portcullis.podSettings" . | nindent 6 }}
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "portcullis.selectorLabels" . | nindent 14 }}
          {{- /* Counting the pods that a rollout is about to remove would let the new ones share a node. */}}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
      containers:
        - name: portcullis
          {{- include "portcullis.containerSettings" (dict "root" . "resources" .Values.resources) | nindent 10 }}
          args:
            - serve
            - --port={{ .Values.webhook.port }}
            - --metrics-port={{ .Values.metrics.port }}
            - --drain-seconds={{ .Values.drainSeconds }}
            {{- if $selfManaged }}
            - --namespace={{ .Release.Namespace }}
            - --tls-secret={{ include "portcullis.tlsSecretName" . }}
            - --tls-lifetime-seconds={{ int64 .Values.tls.selfManaged.lifetimeSeconds }}
            - --service={{ $fullname }}
            - --webhook-configuration={{ $fullname }}
            {{- else }}
            - --tls-cert=/var/run/portcullis/tls/tls.crt
            - --tls-key=/var/run/portcullis/tls/tls.key
            {{- end }}
            {{- if $clientCA.configMap }}
            - --client-ca=/var/run/portcullis/client-ca/{{ $clientCA.key }}
            {{- end }}
            {{- include "portcullis.daemonArgs" . | nindent 12 }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- with .Values.extraEnv }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: webhook
              containerPort: {{ .Values.webhook.port }}
              protocol: TCP
            - name: metrics
              containerPort: {{ .Values.metrics.port }}
              protocol: TCP
          {{- include "portcullis.probes" . | nindent 10 }}
          {{- with $mounts }}
          volumeMounts:
            {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with $volumes }}
      volumes:
        {{- toYaml . | nindent 8 }}
      {{- end }}
