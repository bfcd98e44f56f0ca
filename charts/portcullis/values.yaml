# A comment that starts with "--" describes the value below it. `npm run generate` makes values.schema.json and the
# values reference from this file and scripts/chart/constraints.js.

# -- `enforce`, or `dry-run` to patch and deny nothing and report what would have happened.
mode: enforce

# -- What happens to a request that cannot be validated: `Ignore` admits it, `Fail` refuses it. Some requests
# always fail open.
failurePolicy: Ignore

# -- The config file as a map: modes, params, tables and exemptions. Leave it empty if you give `--config` to `helm-values`.
config: {}

# `portcullis helm-values` writes this section.
policies:
  # -- Whether the policies in the image are loaded.
  bundled: true
  # -- Your policy files, each with `directory`, `path` and `content`.
  files: []
  # -- The text of the config file.
  config: ''
  # -- The webhook rules, conditions and read rights that these need. If empty, those of the bundled policies.
  needs: {}

secrets:
  # -- Lets Portcullis list and watch every Secret. It keeps only their types, key names and public certificates.
  read: false
  # -- Has the API server send Secrets for review, if a policy judges them.
  receive: false

audit:
  # -- Runs the audit, which keeps the findings of stored objects current, as a Deployment of its own.
  enabled: true
  # -- Labels of objects or their namespaces that say whose a finding is, such as `team`.
  ownerLabels: []
  # -- Has it write findings as Events, and grants the right to.
  events: true
  # -- Has it write PolicyReports and OpenReports where their kinds are installed, and grants the right to.
  policyReports: true
  # -- Its requests and limits. If null, the webhook's.
  resources:
    requests:
      cpu: 100m
      memory: 256Mi
    limits:
      memory: 512Mi
  # -- Its pod's priority class.
  priorityClassName: ''
  # -- More arguments for `portcullis audit`.
  extraArgs: []
  serviceAccount:
    # -- Makes the audit's ServiceAccount.
    create: true
    # -- If empty, the name of the audit's other objects. It cannot be the webhook's.
    name: ''
    # -- Annotations for that ServiceAccount.
    annotations: {}

image:
  # -- Where the image is. A published chart names the image that was published with it.
  repository: portcullis
  # -- If empty, the chart's `appVersion`.
  tag: ''
  # -- Pins the image, as in `sha256:...`.
  digest: ''
  # -- When the kubelet pulls the image.
  pullPolicy: IfNotPresent

# -- Secrets for a private registry, each with a `name`.
imagePullSecrets: []

webhook:
  # -- The port that the API server connects to on each pod.
  port: 8443
  # -- How long the API server waits for each call.
  timeoutSeconds: 5
  # -- Namespaces to leave out, besides kube-system and the release's own.
  excludeNamespaces: []
  # -- More ConfigMaps to send as a controller's: lists of `names`, `namespaces` and `labels` (`KEY` or `KEY=VALUE`). A
  # `*` stands for any text.
  configMaps: {}
  # -- Annotations for both webhook configurations.
  annotations: {}
  clientCA:
    # -- A ConfigMap with the authority of the API server's client certificate. If set, other clients are refused.
    configMap: ''
    # -- The key in that ConfigMap.
    key: ca.crt

tls:
  # -- Who makes the serving certificate: `self-managed`, `cert-manager` or `existing-secret`.
  source: self-managed
  selfManaged:
    # -- The life of each authority and certificate. Both are replaced after two thirds of it.
    lifetimeSeconds: 31536000
  certManager:
    # -- The `name`, `kind` and `group` of an issuer that fills in `ca.crt`. If empty, the chart makes a private one.
    issuerRef: {}
  existingSecret:
    # -- A Secret with `tls.crt` and `tls.key` for `FULLNAME.NAMESPACE.svc`.
    name: ''
    # -- Its authority in PEM. Leave it empty if something else injects the caBundle.
    caBundle: ''

# -- The number of the webhook's pods.
replicaCount: 2

podDisruptionBudget:
  # -- Makes a budget when there is more than one replica.
  enabled: true
  # -- How many pods a drain may take at once.
  maxUnavailable: 1

# -- The webhook's requests and limits. There is no CPU limit, because throttling would delay writes to the cluster.
resources:
  requests:
    cpu: 100m
    memory: 192Mi
  limits:
    memory: 640Mi

# -- Runs the webhook's pods on the node's network, for a control plane that cannot reach pod addresses.
hostNetwork: false

# -- The webhook's priority class. With `failurePolicy: Fail`, use `system-cluster-critical`.
priorityClassName: ''

# -- Labels that a node must have.
nodeSelector: {}

# -- Taints that the pods tolerate.
tolerations: []

# -- The webhook's affinity. The audit gets its `nodeAffinity`.
affinity: {}

# -- If empty, the webhook's pods are spread over nodes where there are several.
topologySpreadConstraints: []

# -- The pods' security context. Set `runAsUser` and `runAsGroup` to null where the platform assigns them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault

# -- The container's security context.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# -- The least severe level that is logged: `info`, `warn` or `error`.
logLevel: info

# -- How long a pod goes on serving after it is told to stop, while the Service ceases to route to it.
drainSeconds: 5

# -- More arguments for `portcullis serve`. The audit gets those that choose policies or the cluster.
extraArgs: []

# -- More environment variables.
extraEnv: []

# -- More volumes.
extraVolumes: []

# -- More volume mounts.
extraVolumeMounts: []

# -- More labels for the pods.
podLabels: {}

# -- Annotations for the pods.
podAnnotations: {}

# -- More labels for every object.
commonLabels: {}

# -- Replaces the chart's name in the names and labels of objects.
nameOverride: ''

# -- Replaces the whole name of the objects.
fullnameOverride: ''

serviceAccount:
  # -- Makes the webhook's ServiceAccount.
  create: true
  # -- If empty, the name of the other objects.
  name: ''
  # -- Annotations for the ServiceAccount.
  annotations: {}

rbac:
  # -- Makes the roles and bindings that the pods need.
  create: true

networkPolicy:
  # -- Admits traffic to the pods only on the webhook and metrics ports.
  enabled: false
  # -- Peers that may call the webhook: the API servers' addresses. If empty, any.
  webhookFrom: []
  # -- Peers that may read metrics. If empty, any.
  metricsFrom: []
  # -- Egress rules, which must allow the API server. If empty, egress is not limited.
  egress: []

metrics:
  # -- The port of `/metrics` and the probes.
  port: 9090
  serviceMonitor:
    # -- Makes ServiceMonitors for the Prometheus Operator, and a Service for the audit's metrics.
    enabled: false
    # -- The time between scrapes.
    interval: 30s
    # -- Labels that your Prometheus selects ServiceMonitors by.
    labels: {}
  prometheusRule:
    # -- Makes a PrometheusRule with the alerts of the runbook.
    enabled: false
    # -- Labels that your Prometheus selects rules by.
    labels: {}
  dashboard:
    # -- Makes a ConfigMap with a Grafana dashboard.
    enabled: false
    # -- Labels that Grafana's sidecar selects dashboards by.
    labels:
      grafana_dashboard: '1'
