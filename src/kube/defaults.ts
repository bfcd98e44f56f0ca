import { draftOf, existing, fill, isDraft, items, section, type Draft } from './draft.js'
import { fillGatewayApi } from './gateway-defaults.js'
import type { Kind, KindRegistry } from './kinds.js'
import { upgradeIngress } from './legacy-ingress.js'
import { NAME_LABEL, objectAt, type Json, type KubeObject } from './object.js'
import { fillPod, fillPodSpec } from './pod-defaults.js'
import { podPath } from './pod-spec.js'
import { schemaOf } from './schema.js'
import { reserialised } from './reserialise.js'

const RBAC_GROUP = 'rbac.authorization.k8s.io'
const MAX_INT32 = 2 ** 31 - 1

/** A copy of the object with what the API server fills in before it calls a webhook. */
export function withDefaults(object: KubeObject, kind: Kind, namespace: string): KubeObject {
  const draft = draftOf(object) as Draft
  const metadata = section(draft, 'metadata')
  if (kind.namespaced) fill(metadata, { namespace })
  else delete metadata.namespace
  keepNullStrings(object.metadata, metadata, ['labels', 'annotations'])
  if (kind.id === 'ConfigMap' || kind.id === 'Secret')
    keepNullStrings(object, draft, ['data', 'binaryData', 'stringData'])

  const pod = podPath(kind)
  if (pod !== undefined)
    fillPodSpec([...pod, 'spec'].reduce<Draft>((parent, key) => section(parent, String(key)), draft))
  if (kind.custom) fillGatewayApi(draft, kind)
  else FILL_BY_KIND.get(kind.kind)?.(draft)
  const schema = schemaOf(kind)
  if (schema !== undefined) reserialised(draft, schema)
  return draft as KubeObject
}

/** In a map of strings, Go reads null as the empty string. */
function keepNullStrings(written: Json | undefined, draft: Draft, maps: readonly string[]): void {
  for (const map of maps) {
    for (const [key, value] of Object.entries(objectAt(written, map))) {
      if (value === null) existing(draft, map)[key] = ''
    }
  }
}

function fillStrategy(spec: Draft, key: string, rollingUpdate: Draft): void {
  const strategy = section(spec, key)
  fill(strategy, { type: 'RollingUpdate' })
  if (strategy.type === 'RollingUpdate') fill(section(strategy, 'rollingUpdate'), rollingUpdate)
}

function fillDeployment(spec: Draft): void {
  fill(spec, { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 })
  fillStrategy(spec, 'strategy', { maxSurge: '25%', maxUnavailable: '25%' })
}

function fillDaemonSet(spec: Draft): void {
  fill(spec, { revisionHistoryLimit: 10 })
  fillStrategy(spec, 'updateStrategy', { maxSurge: 0, maxUnavailable: 1 })
}

function fillStatefulSet(spec: Draft): void {
  fill(spec, { replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: 'OrderedReady' })
  fill(section(spec, 'persistentVolumeClaimRetentionPolicy'), { whenDeleted: 'Retain', whenScaled: 'Retain' })
  if (!existing(spec, 'updateStrategy').type) fillStrategy(spec, 'updateStrategy', { partition: 0 })
}

function fillJob(job: Draft): void {
  const spec = section(job, 'spec')
  if (spec.parallelism === undefined) fill(spec, { completions: 1 })
  const backoffLimit = spec.backoffLimitPerIndex === undefined ? 6 : MAX_INT32
  fill(spec, { parallelism: 1, backoffLimit, completionMode: 'NonIndexed', suspend: false, manualSelector: false })
  fill(spec, { podReplacementPolicy: spec.podFailurePolicy === undefined ? 'TerminatingOrFailed' : 'Failed' })
  takeTemplateLabels(job)
}

function takeTemplateLabels(workload: Draft): void {
  const { labels } = existing(existing(existing(workload, 'spec'), 'template'), 'metadata')
  const metadata = section(workload, 'metadata')
  if (isDraft(labels) && Object.keys(existing(metadata, 'labels')).length === 0) metadata.labels = { ...labels }
}

function fillCronJob(spec: Draft): void {
  fill(spec, { concurrencyPolicy: 'Allow', suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1 })
}

function fillService(spec: Draft): void {
  fill(spec, { type: 'ClusterIP', sessionAffinity: 'None' })
  for (const port of items(spec, 'ports')) port.targetPort ||= port.port ?? 0
  if (spec.sessionAffinity === 'None') delete spec.sessionAffinityConfig
  else fill(section(section(spec, 'sessionAffinityConfig'), 'clientIP'), { timeoutSeconds: 10_800 })
  if (spec.type === 'ExternalName') return
  fill(spec, { internalTrafficPolicy: 'Cluster' })
  const hasExternalIPs = Array.isArray(spec.externalIPs) && spec.externalIPs.length > 0
  if (spec.type !== 'ClusterIP' || hasExternalIPs) fill(spec, { externalTrafficPolicy: 'Cluster' })
  if (spec.type === 'LoadBalancer') fill(spec, { allocateLoadBalancerNodePorts: true })
}

function fillNetworkPolicy(spec: Draft): void {
  if (!Array.isArray(spec.policyTypes) || spec.policyTypes.length === 0) {
    spec.policyTypes = items(spec, 'egress').length > 0 ? ['Ingress', 'Egress'] : ['Ingress']
  }
}

function fillReplicationController(controller: Draft): void {
  const spec = section(controller, 'spec')
  fill(spec, { replicas: 1 })
  const { labels } = existing(existing(spec, 'template'), 'metadata')
  if (isDraft(labels) && Object.keys(existing(spec, 'selector')).length === 0) spec.selector = { ...labels }
  takeTemplateLabels(controller)
}

function fillAutoscaler(autoscaler: Draft): void {
  const spec = section(autoscaler, 'spec')
  fill(spec, { minReplicas: 1 })
  if (autoscaler.apiVersion !== 'autoscaling/v2') return
  if (isDraft(spec.behavior)) fillScalingBehaviour(spec.behavior)
  if (items(spec, 'metrics').length > 0) return
  spec.metrics = [
    { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } },
  ]
}

function fillScalingBehaviour(behaviour: Draft): void {
  const step = (type: string, value: number): Draft => ({ type, value, periodSeconds: 15 })
  const policies = [step('Pods', 4), step('Percent', 100)]
  fill(section(behaviour, 'scaleUp'), { selectPolicy: 'Max', stabilizationWindowSeconds: 0, policies })
  fill(section(behaviour, 'scaleDown'), { selectPolicy: 'Max', policies: [step('Percent', 100)] })
}

function fillLimitRange(spec: Draft): void {
  for (const limit of items(spec, 'limits').filter(({ type }) => type === 'Container')) {
    limit.default = { ...existing(limit, 'max'), ...existing(limit, 'default') }
    limit.defaultRequest = {
      ...existing(limit, 'min'),
      ...existing(limit, 'default'),
      ...existing(limit, 'defaultRequest'),
    }
  }
}

function fillDefinition(spec: Draft): void {
  const names = existing(spec, 'names')
  if (typeof names.kind === 'string' && names.kind !== '') {
    fill(names, { singular: names.kind.toLowerCase(), listKind: `${names.kind}List` })
  }
}

function fillSecret(secret: Draft): void {
  fill(secret, { type: 'Opaque' })
  if (!isDraft(secret.stringData)) return
  const encoded = Object.entries(secret.stringData).map(([key, text]) => [
    key,
    Buffer.from(String(text)).toString('base64'),
  ])
  secret.data = { ...existing(secret, 'data'), ...Object.fromEntries(encoded) } as Draft
  delete secret.stringData
}

function fillBinding(binding: Draft): void {
  fill(binding.roleRef, { apiGroup: RBAC_GROUP })
  for (const subject of items(binding, 'subjects')) {
    if (subject.kind === 'User' || subject.kind === 'Group') fill(subject, { apiGroup: RBAC_GROUP })
  }
}

function fillNamespace(namespace: Draft): void {
  const metadata = existing(namespace, 'metadata')
  if (metadata.name) section(metadata, 'labels')[NAME_LABEL] = metadata.name
}

function fillIngress(ingress: Draft): void {
  if (String(ingress.apiVersion).endsWith('/v1beta1')) upgradeIngress(ingress)
}

function inSpec(fillSpec: (spec: Draft) => void): (object: Draft) => void {
  return (object) => fillSpec(section(object, 'spec'))
}

const FILL_BY_KIND = new Map<string, (object: Draft) => void>([
  ['Pod', inSpec(fillPod)],
  ['Deployment', inSpec(fillDeployment)],
  ['DaemonSet', inSpec(fillDaemonSet)],
  ['StatefulSet', inSpec(fillStatefulSet)],
  ['ReplicaSet', inSpec((spec) => fill(spec, { replicas: 1 }))],
  ['ReplicationController', fillReplicationController],
  ['PodTemplate', (object) => fillPodSpec(section(section(object, 'template'), 'spec'))],
  ['HorizontalPodAutoscaler', fillAutoscaler],
  [
    'PersistentVolume',
    inSpec((spec) => fill(spec, { persistentVolumeReclaimPolicy: 'Retain', volumeMode: 'Filesystem' })),
  ],
  ['LimitRange', inSpec(fillLimitRange)],
  ['CustomResourceDefinition', inSpec(fillDefinition)],
  ['Job', fillJob],
  ['CronJob', inSpec(fillCronJob)],
  ['Service', inSpec(fillService)],
  ['NetworkPolicy', inSpec(fillNetworkPolicy)],
  ['Ingress', fillIngress],
  ['Secret', fillSecret],
  ['RoleBinding', fillBinding],
  ['ClusterRoleBinding', fillBinding],
  ['Namespace', fillNamespace],
])

export function allWithDefaults(objects: readonly KubeObject[], kinds: KindRegistry, namespace: string): KubeObject[] {
  return objects.map((object) => withDefaults(object, kinds.of(object), namespace))
}
