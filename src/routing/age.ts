import { compareText } from '../kube/identity.js'
import { stringAt, type Json } from '../kube/object.js'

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
