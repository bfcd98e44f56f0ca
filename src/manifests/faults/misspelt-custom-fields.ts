import { customSchemaOf, fieldMeantBy } from '../../kube/custom-schema.js'
import { formatPath } from '../../kube/field-path.js'
import { apiVersionOf, versionsOf, type Kind } from '../../kube/kinds.js'
import type { KubeObject } from '../../kube/object.js'
import type { ManifestFault } from './fault.js'
import { compareWithType, type UnknownField } from './schema-walk.js'
import { UNKNOWN_FIELD_SYMPTOM } from './unknown-fields.js'

export interface MisspeltField extends UnknownField {
  readonly meant: string
}

/** The fields of a custom object that are slips for known ones. Its `metadata` is compared as that of any object. */
export function misspeltCustomFields(object: KubeObject, kind: Kind): MisspeltField[] {
  const isKnownVersion = versionsOf(kind).some((version) => object.apiVersion === apiVersionOf({ ...kind, version }))
  const schema = isKnownVersion ? customSchemaOf(kind) : undefined
  if (schema === undefined) return []
  return compareWithType({ ...object, metadata: null }, schema).unknownFields.flatMap((field) => {
    const meant = fieldMeantBy(field.name, field.parent)
    return meant === undefined ? [] : { ...field, meant }
  })
}

/** Never a denial, since only the cluster's own CustomResourceDefinition is certain. */
export function misspeltFieldFault({ path, name, meant }: MisspeltField, { kind }: Kind): ManifestFault {
  const where = path.length === 1 ? 'at its top' : `in ${formatPath(path.slice(0, -1))}`
  return {
    rule: 'unknown-field',
    action: 'warn',
    path,
    message: `No known release of ${kind} has a field ${name} ${where}.`,
    symptom: UNKNOWN_FIELD_SYMPTOM,
    fix: `Did you mean ${meant}?`,
  }
}
