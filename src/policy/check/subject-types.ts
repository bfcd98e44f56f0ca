import { join } from '../../cel/check.js'
import { dyn, recordOf, string, type RecordType, type Type } from '../../cel/types.js'
import type { Kind } from '../../kube/kinds.js'
import { podPath } from '../../kube/pod-spec.js'
import { schemaOf, schemaType } from '../../kube/schema.js'
import { REQUEST_FIELDS } from '../request-fields.js'
import type { RootName } from '../compile/scope.js'

const METADATA = schemaType('meta.v1.ObjectMeta')

const CUSTOM_FIELDS = recordOf('object', {
  apiVersion: string,
  kind: string,
  metadata: METADATA,
  spec: dyn,
  status: dyn,
})

/** Any field is allowed, but the metadata of every kind is known. */
const CUSTOM_OBJECT: RecordType = { ...CUSTOM_FIELDS, field: (name) => CUSTOM_FIELDS.field(name) ?? dyn }

const REQUEST = recordOf('request', { uid: string, origin: string, ...REQUEST_FIELDS })

const CLUSTER = recordOf('cluster', { version: string })

/** A field is allowed if any of the kinds has it, since a rule may tell them apart by `object.kind`. */
export function objectType(kinds: readonly Kind[]): Type {
  return kinds.length === 0 ? CUSTOM_OBJECT : join(kinds.map((kind) => schemaOf(kind) ?? CUSTOM_OBJECT))
}

/** Undefined for a pod's part where none of the kinds has a pod. No kinds at all means that they are not known. */
export function rootType(name: RootName, kinds: readonly Kind[]): Type | undefined {
  if (name === 'request') return REQUEST
  if (name === 'cluster') return CLUSTER
  if (name === 'object' || name === 'oldObject') return objectType(kinds)
  if (kinds.length > 0 && !kinds.some(podPath)) return undefined
  return name === 'podSpec' ? schemaType('core.v1.PodSpec') : METADATA
}
