// What the chart's schema demands of a value beyond the type of its default.
import * as kube from './kubernetes-shapes.js'
import { closed, complete, flag, integer, listOf, map, matching, oneOf, orEmpty, text, texts } from './schema-forms.js'

const mode = oneOf('enforce', 'dry-run')
const action = oneOf('deny', 'warn', 'note')

// The pods may not bind privileged ports.
const port = { minimum: 1024, maximum: 65535 }

const webhookRules = listOf(complete({ apiGroups: texts, apiVersions: texts, resources: texts, operations: texts }))

const readRules = listOf(complete({ apiGroups: texts, resources: texts }))

const needs = {
  bundledDigest: text,
  mutate: webhookRules,
  validate: webhookRules,
  dryRun: webhookRules,
  read: readRules,
  names: texts,
}

// `anySettings` stands in for `expression` when the config may have changed params or tables.
const derived = (properties, required) =>
  listOf(closed({ ...properties, expression: text, anySettings: text }, [...required, 'expression']))

const conditions = derived({ name: text, resources: texts, operations: texts }, ['name', 'resources', 'operations'])

// The values that an earlier helm-values wrote lack these.
const laterNeeds = {
  sourcesDigest: text,
  lenient: webhookRules,
  changes: webhookRules,
  claims: derived({ policy: text, rule: text, action: text, onError: text, rules: webhookRules }, ['rules']),
  mutateIf: conditions,
  validateIf: conditions,
  auditRead: readRules,
}

// A star stands for any text.
const namePatterns = listOf(matching('[-.a-z0-9*]+'))

// Only its shape: the templates check the names of policies, and a pod those of rules and params.
const config = closed({
  mode,
  dryRunNamespaces: texts,
  policies: {
    type: 'object',
    additionalProperties: closed({
      enabled: flag,
      mode,
      action,
      params: map,
      rules: { type: 'object', additionalProperties: closed({ enabled: flag, action }) },
    }),
  },
  tables: map,
  exemptions: listOf(
    closed(
      {
        reason: text,
        policies: texts,
        namespaces: texts,
        kinds: texts,
        names: texts,
        users: texts,
        groups: texts,
        expires: text,
      },
      ['reason'],
    ),
  ),
})

/** After an upgrade with --reuse-values these hold only what the operator set, so the templates fill in the rest. */
export const LATER_SECTIONS = ['audit']

export const CONSTRAINTS = {
  mode,
  failurePolicy: oneOf('Ignore', 'Fail'),
  config,
  'policies.files': listOf(complete({ directory: integer, path: text, content: text })),
  'policies.needs': {
    ...closed({ ...needs, ...laterNeeds }),
    anyOf: [{ maxProperties: 0 }, { required: Object.keys(needs) }],
  },
  'audit.ownerLabels': listOf(kube.labelKey),
  'audit.resources': kube.resources,
  'audit.priorityClassName': orEmpty(kube.objectName),
  'audit.extraArgs': texts,
  'audit.serviceAccount.name': orEmpty(kube.objectName),
  'audit.serviceAccount.annotations': kube.annotations,
  'image.repository': matching('[-_.:@/A-Za-z0-9\\[\\]]+'),
  // `--set image.tag=7` gives a number.
  'image.tag': {
    ...orEmpty(matching('[_A-Za-z0-9][-_.A-Za-z0-9]*(@sha256:[0-9a-f]{64})?')),
    type: ['string', 'integer'],
  },
  'image.digest': { pattern: '^(sha256:[0-9a-f]{64})?$' },
  'image.pullPolicy': oneOf('Always', 'IfNotPresent', 'Never'),
  imagePullSecrets: listOf(complete({ name: kube.objectName })),
  'webhook.port': port,
  // The API server's own range.
  'webhook.timeoutSeconds': { minimum: 1, maximum: 30 },
  'webhook.excludeNamespaces': listOf(kube.dnsLabel),
  'webhook.configMaps': closed({
    names: namePatterns,
    namespaces: namePatterns,
    labels: listOf(matching('[-_./A-Za-z0-9]+(=[-_.A-Za-z0-9*]*)?')),
  }),
  'webhook.annotations': kube.annotations,
  'webhook.clientCA.configMap': orEmpty(kube.objectName),
  'webhook.clientCA.key': kube.dataKey,
  'tls.source': oneOf('self-managed', 'cert-manager', 'existing-secret'),
  // From the least that `serve` takes to ten years.
  'tls.selfManaged.lifetimeSeconds': { minimum: 30, maximum: 315_360_000 },
  'tls.certManager.issuerRef': {
    ...closed({ name: kube.objectName, kind: text, group: text }),
    dependencies: { kind: ['name'], group: ['name'] },
  },
  'tls.existingSecret.name': orEmpty(kube.objectName),
  'tls.existingSecret.caBundle': { pattern: '^$|-----BEGIN CERTIFICATE-----' },
  replicaCount: { minimum: 1 },
  'podDisruptionBudget.maxUnavailable': { type: ['integer', 'string'], minimum: 0, pattern: '^(100|[0-9]{1,2})%$' },
  resources: kube.resources,
  priorityClassName: orEmpty(kube.objectName),
  nodeSelector: kube.labels,
  tolerations: listOf(kube.toleration),
  affinity: kube.affinity,
  topologySpreadConstraints: listOf(kube.spreadConstraint),
  podSecurityContext: kube.podSecurityContext,
  securityContext: kube.securityContext,
  logLevel: oneOf('info', 'warn', 'error'),
  drainSeconds: { minimum: 0, maximum: 300 },
  extraArgs: texts,
  extraEnv: listOf(kube.variable),
  extraVolumes: listOf(kube.volume),
  extraVolumeMounts: listOf(kube.volumeMount),
  podLabels: kube.labels,
  podAnnotations: kube.annotations,
  commonLabels: kube.labels,
  nameOverride: orEmpty(kube.serviceName),
  fullnameOverride: orEmpty(kube.serviceName),
  'serviceAccount.name': orEmpty(kube.objectName),
  'serviceAccount.annotations': kube.annotations,
  'networkPolicy.webhookFrom': listOf(kube.peer),
  'networkPolicy.metricsFrom': listOf(kube.peer),
  'networkPolicy.egress': listOf(kube.egressRule),
  'metrics.port': port,
  'metrics.serviceMonitor.interval': { pattern: '^([0-9]+(ms|s|m|h))+$' },
  'metrics.serviceMonitor.labels': kube.labels,
  'metrics.prometheusRule.labels': kube.labels,
  'metrics.dashboard.labels': kube.labels,
}
