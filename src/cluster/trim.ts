import type { Kind } from '../kube/kinds.js'
import { objectAt, type JsonObject, type KubeObject } from '../kube/object.js'
import { redactSecret } from '../kube/secret.js'

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration'

/** An object as the view shows it: without secrets, and without the bookkeeping that is most of its size. */
export function trim(kind: Kind, object: KubeObject): KubeObject {
  if (kind.id === 'Secret') return redactSecret(object)
  const trimmed = { ...object, metadata: trimMetadata(objectAt(object, 'metadata')) }
  const status = objectAt(object, 'status')
  return kind.id === 'Node' && 'images' in status ? { ...trimmed, status: without(status, 'images') } : trimmed
}

/** A trimmed Secret gets back its uid and labels, by which findings about it are published and given an owner. */
export function withIdentity(kind: Kind, trimmed: KubeObject, original: KubeObject): KubeObject {
  if (kind.id !== 'Secret') return trimmed
  const kept = Object.entries(objectAt(original, 'metadata')).filter(([key]) => key === 'uid' || key === 'labels')
  return { ...trimmed, metadata: { ...objectAt(trimmed, 'metadata'), ...Object.fromEntries(kept) } }
}

function trimMetadata(original: JsonObject): JsonObject {
  const metadata = without(original, 'managedFields')
  const annotations = objectAt(metadata, 'annotations')
  if (!(LAST_APPLIED in annotations)) return metadata
  return Object.keys(annotations).length === 1
    ? without(metadata, 'annotations')
    : { ...metadata, annotations: without(annotations, LAST_APPLIED) }
}

// A copy, because the caller's object is not ours to change and `delete` would leave V8 with a larger one.
function without(object: JsonObject, key: string): JsonObject {
  return key in object ? Object.fromEntries(Object.entries(object).filter(([name]) => name !== key)) : object
}
