// Whose an object is: the workload that made it, and the labels that name its team.
import type { Verdict } from '../engine/finding.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { kindId, splitApiVersion, type Kind } from '../kube/kinds.js'
import type { ObjectName } from '../kube/object-name.js'
import {
  listAt,
  nameOf,
  namespaceOf,
  objectAt,
  stringAt,
  valueAt,
  type JsonObject,
  type KubeObject,
} from '../kube/object.js'
import type { PolicySet } from '../policy/policy-set.js'
import { admitOffline } from './offline-admission.js'

const CONTROLLER_MANAGER = { username: 'system:kube-controller-manager', groups: [] }

export type Labels = Readonly<Record<string, string>>

/** A stored object, as an ownerReference names it. */
export interface Reference extends ObjectName {
  readonly apiVersion: string
  /** Empty in a state that was written by hand. */
  readonly uid: string
}

export function referenceTo(kind: Kind, object: KubeObject): Reference {
  const [apiVersion, uid] = [stringAt(object, 'apiVersion'), stringAt(object, 'metadata', 'uid')]
  return { apiVersion, kind: kind.kind, namespace: namespaceOf(object), name: nameOf(object), uid }
}

export function referenceKey({ apiVersion, kind, namespace, name }: Reference): string {
  return `${kindId(splitApiVersion(apiVersion).group, kind)}/${namespace}/${name}`
}

// A Deployment that an operator made is still where people look, and a static Pod's owner is merely its Node.
export function ownerOf(kind: Kind, object: KubeObject): Reference | undefined {
  if (!['Pod', 'ReplicaSet.apps', 'Job.batch'].includes(kind.id)) return undefined
  const owner = listAt(object, 'metadata', 'ownerReferences').find((each) => valueAt(each, ['controller']) === true)
  const field = (name: string): string => stringAt(owner, name)
  if (field('kind') === '' || field('kind') === 'Node') return undefined
  const namespace = namespaceOf(object)
  return { apiVersion: field('apiVersion'), kind: field('kind'), namespace, name: field('name'), uid: field('uid') }
}

/** Those of `names` that an object has, or else its namespace. */
export function ownerLabels(names: readonly string[], object: KubeObject, ofNamespace: JsonObject = {}): Labels {
  const own = objectAt(object, 'metadata', 'labels')
  const pairs = names.map((name) => [name, stringAt(own, name) || stringAt(ofNamespace, name)] as const)
  return Object.fromEntries(pairs.filter(([, value]) => value !== ''))
}

export interface Parentage {
  readonly isOwned: boolean
  /** If the owner could not be read, its template was not judged, and what it made must stand in for it. */
  readonly isOwnerJudged: boolean
}

/** What admission would say if the object were made again. Undefined for what a workload has left behind. */
export function judgeAgain(
  kind: Kind,
  object: KubeObject,
  { isOwned, isOwnerJudged }: Parentage,
  { policies, view, now }: { readonly policies: PolicySet; readonly view: ClusterView; readonly now: number },
): Verdict | undefined {
  if (isOwned && isHistory(kind, object)) return undefined
  const user = isOwnerJudged ? CONTROLLER_MANAGER : undefined
  return admitOffline(object, policies, view, { now, origin: 'stored', user })
}

// Earlier revisions and finished runs show faults that may have been mended since.
function isHistory(kind: Kind, object: KubeObject): boolean {
  if (kind.kind === 'ReplicaSet') return valueAt(object, ['spec', 'replicas']) === 0
  if (kind.kind === 'Pod') return ['Succeeded', 'Failed'].includes(stringAt(object, 'status', 'phase'))
  return listAt(object, 'status', 'conditions').some(
    (condition) =>
      ['Complete', 'Failed'].includes(stringAt(condition, 'type')) && stringAt(condition, 'status') === 'True',
  )
}
