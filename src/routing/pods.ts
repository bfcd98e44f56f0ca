// The pods of workloads and behind Services, and why they are not ready.
import { declaredPorts } from '../kube/container-ports.js'
import { groupBy } from '../kube/group-by.js'
import {
  child,
  isTerminating,
  listAt,
  nameOf,
  namespaceOf,
  numberAt,
  objectAt,
  stringAt,
  type JsonObject,
  type KubeObject,
} from '../kube/object.js'
import { hasLabels, matchesSelector } from '../kube/selector.js'
import { WORKLOADS, type Inventory } from './inventory.js'
import { someNames } from '../kube/object-name.js'

/** A Pod itself, or the template of a workload. */
export function podOf(object: KubeObject): JsonObject {
  return object.kind === 'Pod' ? object : objectAt(object, 'spec', 'template')
}

export function podLabelsOf(object: KubeObject): JsonObject {
  return objectAt(podOf(object), 'metadata', 'labels')
}

/** As src/kube/network-policy.ts takes a pod. */
export function networkEndOf(object: KubeObject): JsonObject {
  const spec = objectAt(podOf(object), 'spec')
  const ports = declaredPorts(spec).map((port) => ({ ...port }))
  return { namespace: namespaceOf(object), labels: podLabelsOf(object), hostNetwork: spec.hostNetwork === true, ports }
}

export function selects(service: KubeObject, object: KubeObject): boolean {
  const selector = objectAt(service, 'spec', 'selector')
  return Object.keys(selector).length > 0 && hasLabels(podLabelsOf(object), selector)
}

export function workloadsBehind(service: KubeObject, inventory: Inventory): KubeObject[] {
  return WORKLOADS.flatMap((kind) => inventory.in(namespaceOf(service), kind)).filter((one) => selects(service, one))
}

export function podsBehind(service: KubeObject, inventory: Inventory): KubeObject[] {
  return livePodsIn(namespaceOf(service), inventory).filter((pod) => selects(service, pod))
}

export function podsOf(workload: KubeObject, inventory: Inventory): KubeObject[] {
  if (workload.kind === 'Pod') return [workload]
  const selector = child(workload.spec, 'selector') ?? null
  return livePodsIn(namespaceOf(workload), inventory).filter((pod) => matchesSelector(selector, podLabelsOf(pod)))
}

function livePodsIn(namespace: string, inventory: Inventory): KubeObject[] {
  const hasEnded = (pod: KubeObject): boolean => ['Succeeded', 'Failed'].includes(stringAt(pod, 'status', 'phase'))
  return inventory.in(namespace, 'Pod').filter((pod) => !hasEnded(pod))
}

export function isScaledToZero(workload: KubeObject): boolean {
  return numberAt(workload, 'spec', 'replicas') === 0
}

export function isReady(pod: KubeObject): boolean {
  return conditionOf(pod, 'Ready').status === 'True' && !isTerminating(pod)
}

export function conditionOf(object: KubeObject, type: string): JsonObject {
  return objectAt(listAt(object, 'status', 'conditions').find((condition) => child(condition, 'type') === type))
}

/** A sentence for each state that some pods are in, none of which is ready. */
export function whyNotReady(pods: readonly KubeObject[]): string {
  const sentences = [...groupBy(pods, stateOf)].map(
    ([state, some]) => `${some.length === 1 ? 'Pod' : 'Pods'} ${someNames(some.map(nameOf))}: ${state}.`,
  )
  return sentences.join(' ')
}

function stateOf(pod: KubeObject): string {
  if (isTerminating(pod)) return 'terminating'
  const scheduled = conditionOf(pod, 'PodScheduled')
  const containers = [...listAt(pod, 'status', 'initContainerStatuses'), ...listAt(pod, 'status', 'containerStatuses')]
  const causes = [
    scheduled.status === 'False' ? stringAt(scheduled, 'message') || stringAt(scheduled, 'reason') : '',
    ...containers.map((status) => stringAt(status, 'state', 'waiting', 'reason')),
  ]
  const cause = causes.find(Boolean)?.replace(/\.$/, '')
  const state = stringAt(pod, 'status', 'phase') === 'Pending' ? 'Pending' : 'not ready'
  return cause === undefined ? state : `${state} (${cause})`
}
