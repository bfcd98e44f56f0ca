// The API server drops the fields that an object's schema lacks, and fills in a custom resource's defaults. Objects
// from files have had neither done to them.
import type { Type } from '../../cel/types.js'
import type { ClusterView } from '../../kube/cluster-view.js'
import { openApiSchemaOf } from '../../kube/custom-resource-definition.js'
import { draftOf, isDraft, type Draft } from '../../kube/draft.js'
import { apiVersionOf, splitApiVersion, type Kind } from '../../kube/kinds.js'
import { child, objectAt, stringAt, type Json, type KubeObject } from '../../kube/object.js'
import { setOwn } from '../../cel/maps.js'
import { schemaOf } from '../../kube/schema.js'
import { isStruct } from '../../kube/type-table.js'
import { isAlwaysWritten } from '../../kube/zero-values.js'
import { definitionOf } from './definitions.js'

const ZEROS: Partial<Record<Type['kind'], Json>> = { string: '', int: 0, bool: false }
const ENVELOPE = ['apiVersion', 'kind', 'metadata']

/** A copy, which the caller may go on changing. */
export function asDecoded(object: KubeObject, kind: Kind, view: ClusterView): Draft {
  const draft = draftOf(object) as Draft
  // The schema is that of one version, and the fields of another may differ.
  const type = object.apiVersion === apiVersionOf(kind) ? schemaOf(kind) : undefined
  if (type !== undefined) conformToType(draft, type)
  const schema = customSchemaOf(object, kind, view)
  conformTo(draft, schema, true)
  return draft
}

/** Portcullis' own policies are not shown these zeros: to them, what a file leaves out is not known. */
function conformToType(value: unknown, type: Type): void {
  if (type.kind === 'list' && Array.isArray(value)) for (const item of value) conformToType(item, type.element)
  if (!isStruct(type) || !isDraft(value)) return
  for (const name of type.alwaysPresent) {
    const field = type.field(name)
    const zero = isStruct(field) ? {} : field && ZEROS[field.kind]
    if (zero !== undefined && isAlwaysWritten(type, name)) value[name] ??= zero
  }
  for (const name of Object.keys(value)) {
    const field = type.field(name)
    if (field === undefined) Reflect.deleteProperty(value, name)
    else conformToType(value[name], field)
  }
}

function customSchemaOf(object: KubeObject, kind: Kind, view: ClusterView): Json | undefined {
  const { version } = splitApiVersion(stringAt(object, 'apiVersion'))
  return openApiSchemaOf(definitionOf(kind, view), version)
}

function conformTo(value: unknown, schema: Json | undefined, isResource = false): void {
  if (schema === undefined) return
  if (Array.isArray(value)) for (const item of value) conformTo(item, child(schema, 'items'))
  if (!isDraft(value)) return
  const properties = objectAt(schema, 'properties')
  for (const [name, property] of Object.entries(properties)) {
    const fallback = child(property, 'default')
    if (fallback !== undefined && !Object.hasOwn(value, name)) setOwn(value, name, draftOf(fallback))
  }
  const hasEnvelope = isResource || child(schema, 'x-kubernetes-embedded-resource') === true
  const keepsUnknown = child(schema, 'x-kubernetes-preserve-unknown-fields') === true
  for (const name of Object.keys(value)) {
    if (hasEnvelope && ENVELOPE.includes(name)) continue
    const property = child(properties, name) ?? child(schema, 'additionalProperties')
    if (property === undefined && !keepsUnknown) Reflect.deleteProperty(value, name)
    else if (property !== true) conformTo(value[name], property)
  }
}
