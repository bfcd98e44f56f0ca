{{- $fullname := include "portcullis.fullname" . -}}
{{- $selfManaged := eq .Values.tls.source "self-managed" -}}
{{- $hasFiles := include "portcullis.policyData" . -}}
{{- $clientCA := .Values.webhook.clientCA -}}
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
          {{- if or $hasFiles (not $selfManaged) $clientCA.configMap .Values.extraVolumeMounts }}
          volumeMounts:
            {{- if $hasFiles }}
            - {name: policies, mountPath: /etc/portcullis, readOnly: true}
            {{- end }}
            {{- if not $selfManaged }}
            - {name: tls, mountPath: /var/run/portcullis/tls, readOnly: true}
            {{- end }}
            {{- if $clientCA.configMap }}
            - {name: client-ca, mountPath: /var/run/portcullis/client-ca, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
      {{- if or $hasFiles (not $selfManaged) $clientCA.configMap .Values.extraVolumes }}
      volumes:
        {{- if $hasFiles }}
        - {{ include "portcullis.policyVolume" . | nindent 10 | trim }}
        {{- end }}
        {{- if not $selfManaged }}
        - name: tls
          secret:
            secretName: {{ include "portcullis.tlsSecretName" . | quote }}
        {{- end }}
        {{- with $clientCA.configMap }}
        - name: client-ca
          configMap:
            name: {{ quote . }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
