import { compareText } from '../kube/identity.js'
import { idOf, stringAt, type Json, type KubeObject } from '../kube/object.js'

// It sorts after every timestamp.
const NOT_STORED_YET = '~'

export function isStored(object: Json): boolean {
  return stringAt(object, 'metadata', 'creationTimestamp') !== ''
}

/** Negative if the first object is the older. One that is not stored yet will be the younger. */
export function compareAges(a: Json, b: Json): number {
  const createdAt = (object: Json): string => stringAt(object, 'metadata', 'creationTimestamp') || NOT_STORED_YET
  return compareText(createdAt(a), createdAt(b))
}

/** Negative if the first object wins a conflict in Gateway API: it is the older, or else the first by name. */
export function compareSeniority(a: KubeObject, b: KubeObject): number {
  return a === b ? 0 : compareAges(a, b) || compareText(idOf(a), idOf(b))
}
