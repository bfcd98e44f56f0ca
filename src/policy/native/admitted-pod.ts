// What the default admission plugins do to a Pod. They draw on other objects, where the cluster view has those.
import { parseQuantity, Quantity } from '../../cel/quantity.js'
import { Unknown } from '../../cel/values.js'
import type { ClusterView } from '../../kube/cluster-view.js'
import { draftOf, existing, fill, items, section, type Draft } from '../../kube/draft.js'
import { builtInKind, type Kind } from '../../kube/kinds.js'
import { child, listAt, nameOf, objectAt, type KubeObject } from '../../kube/object.js'
import { containersOf } from '../../kube/pod-defaults.js'

/** In place of the one that the API server makes up. */
export const RANDOM_SUFFIX = 'xxxxx'

const LIMIT_RANGE = builtInKind('LimitRange')
const PRIORITY_CLASS = builtInKind('PriorityClass')
const SERVICE_ACCOUNT = builtInKind('ServiceAccount')
const TOKEN_VOLUME = `kube-api-access-${RANDOM_SUFFIX}`
const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount'
const NODE_FAULTS = ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable']
const SYSTEM_PRIORITIES = new Map<unknown, number>([
  [undefined, 0],
  ['system-cluster-critical', 2_000_000_000],
  ['system-node-critical', 2_000_001_000],
])

export function admitPod(pod: Draft, view: ClusterView): void {
  const spec = section(pod, 'spec')
  const namespace = String(existing(pod, 'metadata').namespace)
  const known = (kind: Kind): readonly KubeObject[] => {
    const objects = view.list(kind, namespace)
    return objects instanceof Unknown ? [] : objects
  }
  for (const range of known(LIMIT_RANGE)) takeDefaultResources(spec, range)
  const account = view.get(SERVICE_ACCOUNT, namespace, String(spec.serviceAccountName))
  takeAccount(spec, account instanceof Unknown ? undefined : account)
  takePriority(spec, known(PRIORITY_CLASS))
  tolerateNodeFaults(spec)
  fill(section(pod, 'status'), { phase: 'Pending', qosClass: qosClassOf(spec) })
}

function takeDefaultResources(spec: Draft, range: KubeObject): void {
  for (const limit of listAt(range, 'spec', 'limits').filter((one) => child(one, 'type') === 'Container')) {
    for (const [side, key] of Object.entries({ limits: 'default', requests: 'defaultRequest' })) {
      const amounts = objectAt(limit, key)
      if (Object.keys(amounts).length === 0) continue
      for (const container of containersOf(spec)) fill(section(section(container, 'resources'), side), amounts)
    }
  }
}

function takeAccount(spec: Draft, account: KubeObject | undefined): void {
  const pullSecrets = child(account, 'imagePullSecrets')
  if (pullSecrets !== undefined) spec.imagePullSecrets ??= draftOf(pullSecrets)
  if ((spec.automountServiceAccountToken ?? child(account, 'automountServiceAccountToken')) !== false) mountToken(spec)
}

function takePriority(spec: Draft, classes: readonly KubeObject[]): void {
  const named = spec.priorityClassName
  const chosen = classes.find((one) => (named === undefined ? one.globalDefault === true : nameOf(one) === named))
  if (chosen !== undefined) spec.priorityClassName = nameOf(chosen)
  const priority = chosen === undefined ? SYSTEM_PRIORITIES.get(named) : (chosen.value ?? 0)
  if (priority !== undefined) fill(spec, { priority })
  fill(spec, { preemptionPolicy: chosen?.preemptionPolicy ?? 'PreemptLowerPriority' })
}

function qosClassOf(spec: Draft): string {
  const amountsOf = (holder: Draft): { request: bigint; limit: bigint }[] =>
    ['cpu', 'memory'].map((resource) => ({
      request: amountOf(existing(existing(holder, 'resources'), 'requests')[resource]),
      limit: amountOf(existing(existing(holder, 'resources'), 'limits')[resource]),
    }))
  const isSet = ({ request, limit }: { request: bigint; limit: bigint }): boolean => request > 0n || limit > 0n
  // What is set for the Pod as a whole overrides its containers', and a request for it defaults to its limit.
  const whole = amountsOf(spec).map(({ request, limit }) => ({ request: request || limit, limit }))
  const amounts = whole.some(isSet) ? whole : containersOf(spec).flatMap(amountsOf)
  if (!amounts.some(isSet)) return 'BestEffort'
  return amounts.every(({ request, limit }) => limit > 0n && request === limit) ? 'Guaranteed' : 'Burstable'
}

function amountOf(text: unknown): bigint {
  const quantity = typeof text === 'string' ? parseQuantity(text) : undefined
  return quantity instanceof Quantity ? quantity.rank : 0n
}

function tolerateNodeFaults(spec: Draft): void {
  const tolerations = items(spec, 'tolerations')
  const isTolerated = (taint: string): boolean =>
    tolerations.some(({ key = taint, effect = 'NoExecute' }) => key === taint && effect === 'NoExecute')
  const added = NODE_FAULTS.filter((taint) => !isTolerated(taint))
  spec.tolerations = [
    ...tolerations,
    ...added.map((key) => ({ key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 })),
  ]
}

function mountToken(spec: Draft): void {
  const volumes = items(spec, 'volumes')
  const own = volumes.find(({ name }) => String(name).startsWith('kube-api-access-'))
  const containers = containersOf(spec).filter((container) =>
    items(container, 'volumeMounts').every(({ mountPath }) => mountPath !== TOKEN_PATH),
  )
  for (const container of containers) {
    const mount = { name: own?.name ?? TOKEN_VOLUME, readOnly: true, mountPath: TOKEN_PATH }
    container.volumeMounts = [...items(container, 'volumeMounts'), mount]
  }
  if (own !== undefined || containers.length === 0) return
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
    { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
    {
      downwardAPI: { items: [{ path: 'namespace', fieldRef: { apiVersion: 'v1', fieldPath: 'metadata.namespace' } }] },
    },
  ]
  spec.volumes = [...volumes, { name: TOKEN_VOLUME, projected: { sources, defaultMode: 0o644 } }]
}
