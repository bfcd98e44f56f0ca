import type { Kind } from './kinds.js'
import { nameOf, namespaceOf, type KubeObject } from './object.js'

/** Which object of a cluster is meant. */
export interface Identity {
  readonly kind: Kind
  /** Empty for a cluster-scoped kind. */
  readonly namespace: string
  readonly name: string
}

export function identityOf({ kind, object }: { readonly kind: Kind; readonly object: KubeObject }): Identity {
  return { kind, namespace: kind.namespaced ? namespaceOf(object) : '', name: nameOf(object) }
}

export function identityKey({ kind, namespace, name }: Identity): string {
  return `${kind.id} ${kind.namespaced ? namespace : ''}/${name}`
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b)
}

/** The order of the cluster view's lists. */
export function compareIdentities(a: Identity, b: Identity): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name) || compareText(a.kind.id, b.kind.id)
}

/** Where an object is in such a list, or where it belongs. */
export function positionOf(sorted: readonly Identity[], identity: Identity): number {
  let low = 0
  let high = sorted.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (compareIdentities(sorted[middle] as Identity, identity) < 0) low = middle + 1
    else high = middle
  }
  return low
}

/** Where an object is in such a list, if it is. */
export function findPosition(sorted: readonly Identity[], identity: Identity): number | undefined {
  const position = positionOf(sorted, identity)
  const found = sorted[position]
  return found !== undefined && compareIdentities(found, identity) === 0 ? position : undefined
}
