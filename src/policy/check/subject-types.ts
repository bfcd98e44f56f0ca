import { join } from '../../cel/check.js'
import { lazyRecord } from '../../cel/type-relations.js'
import { dyn, listOf, mapOf, recordOf, string, type RecordType, type Type } from '../../cel/types.js'
import { customSchemaOf, fieldMeantBy } from '../../kube/custom-schema.js'
import type { Kind } from '../../kube/kinds.js'
import { podPath } from '../../kube/pod-spec.js'
import { schemaOf, schemaType } from '../../kube/schema.js'
import { REQUEST_FIELDS } from '../request-fields.js'
import type { RootName } from '../compile/scope.js'

const METADATA = schemaType('meta.v1.ObjectMeta')

const ENVELOPE = recordOf('object', { apiVersion: string, kind: string, metadata: METADATA })

/** Any field is allowed, but the metadata of every kind is known. */
const UNDESCRIBED_OBJECT: RecordType = {
  ...ENVELOPE,
  field: (name) => ENVELOPE.field(name) ?? dyn,
  fieldNames: () => [...ENVELOPE.fieldNames(), 'spec', 'status'],
}

const REQUEST = recordOf('request', { uid: string, origin: string, ...REQUEST_FIELDS })

const CLUSTER = recordOf('cluster', { version: string })

// The type checker remembers a function's calls by the identity of their arguments' types.
const customObjects = new WeakMap<RecordType, RecordType>()
const tolerantTypes = new WeakMap<Type, Type>([[METADATA, METADATA]])

/** A field is allowed if any of the kinds has it, since a rule may tell them apart by `object.kind`. */
export function objectType(kinds: readonly Kind[]): Type {
  if (kinds.length === 0) return UNDESCRIBED_OBJECT
  const type = join(kinds.map((kind) => schemaOf(kind) ?? customObject(kind)))
  return kinds.some(({ custom }) => custom) ? tolerant(type) : type
}

function customObject(kind: Kind): RecordType {
  const schema = customSchemaOf(kind)
  if (schema === undefined) return UNDESCRIBED_OBJECT
  const type =
    customObjects.get(schema) ??
    lazyRecord(
      schema.name,
      () => [...new Set([...ENVELOPE.fieldNames(), ...schema.fieldNames()])],
      (name) => ENVELOPE.field(name) ?? schema.field(name),
    )
  customObjects.set(schema, type)
  return type
}

/**
 * Refuses only what cannot work. A field that is no slip for a known one may be newer than the schema, and a fallback
 * of another type, as in `.?size.orValue('')`, does no harm.
 */
function tolerant(type: Type): Type {
  if (type.kind === 'dyn') return type
  const made = tolerantTypes.get(type) ?? { ...withTolerantParts(type), allowsAnyFallback: true }
  tolerantTypes.set(type, made)
  return made
}

function withTolerantParts(type: Type): Type {
  if (type.kind === 'list') return listOf(tolerant(type.element))
  if (type.kind === 'map') return mapOf(tolerant(type.value), type.key)
  if (type.kind !== 'record') return type
  const typeOfField = (name: string): Type | undefined => {
    const field = type.field(name)
    if (field !== undefined) return tolerant(field)
    return fieldMeantBy(name, type) === undefined ? dyn : undefined
  }
  return lazyRecord(type.name, () => type.fieldNames(), typeOfField)
}

/** Undefined for a pod's part where none of the kinds has a pod. No kinds at all means that they are not known. */
export function rootType(name: RootName, kinds: readonly Kind[]): Type | undefined {
  if (name === 'request') return REQUEST
  if (name === 'cluster') return CLUSTER
  if (name === 'object' || name === 'oldObject') return objectType(kinds)
  if (kinds.length > 0 && !kinds.some(podPath)) return undefined
  return name === 'podSpec' ? schemaType('core.v1.PodSpec') : METADATA
}
