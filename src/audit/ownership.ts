// Whose an object is: the workload that made it, and the labels that name its team.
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
