// A native policy runs after the API server's own admission plugins, and is written for what they leave: one that
// reads a Pod's `spec.volumes` without `has` works there, because every Pod has been given a token volume by then.
import { Unknown } from '../../cel/values.js'
import type { ClusterView } from '../../kube/cluster-view.js'
import { fill, items, section, type Draft } from '../../kube/draft.js'
import { builtInKind } from '../../kube/kinds.js'
import { nameOf, stringAt, valueAt, type KubeObject } from '../../kube/object.js'
import { podPath } from '../../kube/pod-spec.js'
import type { Frame } from '../policy-set.js'
import { admitPod, RANDOM_SUFFIX } from './admitted-pod.js'
import { admitService } from './admitted-service.js'
import { asDecoded } from './as-decoded.js'

const STORAGE_CLASS = builtInKind('StorageClass')
const RANDOM_UID = '00000000-0000-0000-0000-000000000000'
const MAX_GENERATED_NAME_PREFIX = 58
const WITH_GENERATION = new Set([
  'CustomResourceDefinition',
  'EndpointSlice',
  'Ingress',
  'IngressClass',
  'MutatingWebhookConfiguration',
  'NetworkPolicy',
  'PodDisruptionBudget',
  'PodTemplate',
  'PriorityClass',
  'ValidatingWebhookConfiguration',
])

const ADMIT_BY_KIND = new Map<string, (object: Draft, view: ClusterView) => void>([
  ['ClusterRole', admitRole],
  ['DaemonSet', admitDaemonSet],
  ['HorizontalPodAutoscaler', admitAutoscaler],
  ['Job', admitJob],
  ['Namespace', admitNamespace],
  ['PersistentVolume', admitVolume],
  ['PersistentVolumeClaim', admitClaim],
  ['Pod', admitPod],
  ['Role', admitRole],
  ['Service', admitService],
  ['StatefulSet', admitStatefulSet],
])

/** The API server gives every object a uid before it validates it. */
export function lacksUid(object: KubeObject): boolean {
  return valueAt(object, ['metadata', 'uid']) === undefined
}

/** A copy of an object from a file, with what the API server would have added on its creation. */
export function asAdmitted(object: KubeObject, { kind, view, now = 0 }: Frame, generation: number): KubeObject {
  const draft = asDecoded(object, kind, view)
  const metadata = section(draft, 'metadata')
  if (typeof metadata.generateName === 'string') {
    fill(metadata, { name: metadata.generateName.slice(0, MAX_GENERATED_NAME_PREFIX) + RANDOM_SUFFIX })
  }
  fill(metadata, { uid: RANDOM_UID, creationTimestamp: new Date(now).toISOString().replace(/\.\d+/, '') })
  if (kind.custom || podPath(kind) !== undefined || WITH_GENERATION.has(kind.kind)) fill(metadata, { generation })
  if (!kind.custom) ADMIT_BY_KIND.get(kind.kind)?.(draft, view)
  return draft as KubeObject
}

/** Go writes this field even when it is nil, so `has(object.rules)` holds. */
function admitRole(role: Draft): void {
  role.rules ??= null
}

function admitDaemonSet(daemonSet: Draft): void {
  fill(section(section(daemonSet, 'metadata'), 'annotations'), { 'deprecated.daemonset.template.generation': '1' })
}

function admitStatefulSet(statefulSet: Draft): void {
  const claims = items(section(statefulSet, 'spec'), 'volumeClaimTemplates')
  for (const claim of claims) fill(section(claim, 'status'), { phase: 'Pending' })
}

function admitAutoscaler(autoscaler: Draft): void {
  if (autoscaler.apiVersion !== 'autoscaling/v1') return
  fill(section(autoscaler, 'status'), { currentReplicas: 0, desiredReplicas: 0 })
}

function admitJob(job: Draft): void {
  const spec = section(job, 'spec')
  const metadata = section(job, 'metadata')
  if (spec.manualSelector === true) return
  const labels = section(section(section(spec, 'template'), 'metadata'), 'labels')
  for (const prefix of ['', 'batch.kubernetes.io/']) {
    fill(labels, { [`${prefix}job-name`]: metadata.name ?? '', [`${prefix}controller-uid`]: metadata.uid })
  }
  fill(section(section(spec, 'selector'), 'matchLabels'), { 'batch.kubernetes.io/controller-uid': metadata.uid })
  metadata.labels ??= labels
}

function admitNamespace(namespace: Draft): void {
  addFinalizer(section(namespace, 'spec'), 'kubernetes')
  fill(section(namespace, 'status'), { phase: 'Active' })
}

function admitVolume(volume: Draft): void {
  addFinalizer(section(volume, 'metadata'), 'kubernetes.io/pv-protection')
  fill(section(volume, 'status'), { phase: 'Pending' })
}

function admitClaim(claim: Draft, view: ClusterView): void {
  addFinalizer(section(claim, 'metadata'), 'kubernetes.io/pvc-protection')
  const classes = view.list(STORAGE_CLASS)
  if (classes instanceof Unknown) return
  const fallback = classes.find(
    (one) => stringAt(one, 'metadata', 'annotations', 'storageclass.kubernetes.io/is-default-class') === 'true',
  )
  if (fallback !== undefined) section(claim, 'spec').storageClassName ??= nameOf(fallback)
}

function addFinalizer(holder: Draft, finalizer: string): void {
  const written: unknown[] = Array.isArray(holder.finalizers) ? holder.finalizers : []
  holder.finalizers = [...new Set([...written, finalizer])]
}
