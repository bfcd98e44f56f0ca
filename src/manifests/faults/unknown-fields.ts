import { nearest } from '../../cel/nearest.js'
import { formatPath } from '../../kube/field-path.js'
import { SCHEMA_VERSION } from '../../kube/schema.js'
import { inRange, type Version } from '../../kube/version.js'
import type { ManifestFault } from './fault.js'
import type { UnknownField } from './schema-walk.js'

export const UNKNOWN_FIELD_SYMPTOM = 'strict decoding error: unknown field, or with Helm a setting that has no effect'

/** Fields that older releases had in a version that is still served, by their parent and name. */
const FORMER_FIELDS = new Set([
  'metadata.clusterName',
  'metadata.initializers',
  'resourceClaims.source',
  'resources.claims',
  'spec.topologyKeys',
])

/** A newer release may have fields that the schema lacks, so only what cannot be one of those is denied. */
export function unknownFieldFault({ path, name, parent }: UnknownField, target: Version | undefined): ManifestFault {
  const known = parent.fieldNames()
  const lowerName = name.toLowerCase()
  const meant =
    nearest(name, known) ?? known.find((field) => name.length > 3 && field.toLowerCase().endsWith(lowerName))
  const isFormer = FORMER_FIELDS.has(
    path
      .filter((step) => typeof step === 'string')
      .slice(-2)
      .join('.'),
  )
  const isCovered = target !== undefined && inRange(target, { lowest: [], highest: SCHEMA_VERSION })
  const certain = !isFormer && (isCovered || cannotBeNewField(name, meant, target))
  const where = path.length === 1 ? 'at the top of this object' : `in ${formatPath(path.slice(0, -1))}`
  const release = `Kubernetes ${SCHEMA_VERSION.join('.')}`
  return {
    rule: 'unknown-field',
    action: certain ? 'deny' : 'warn',
    path,
    message: certain
      ? `There is no field ${name} ${where}.`
      : `${release} has no field ${name} ${where}; it works only if the cluster's release has one.`,
    symptom: UNKNOWN_FIELD_SYMPTOM,
    fix: advice(name, meant),
  }
}

function advice(name: string, meant: string | undefined): string {
  if (name.includes('\u00a0')) return 'Replace the no-break spaces on this line with plain ones.'
  return meant === undefined ? 'Check its indentation, or remove it.' : `Did you mean ${meant}?`
}

function cannotBeNewField(name: string, meant: string | undefined, target: Version | undefined): boolean {
  if (!/^[a-z][a-zA-Z0-9]*$/.test(name) || name.toLowerCase() === meant?.toLowerCase()) return true
  // A near miss is a slip, unless the cluster is known to be newer. A real name with a word added may be new.
  return (
    target === undefined && meant !== undefined && !(name.startsWith(meant) && /^[A-Z]/.test(name.slice(meant.length)))
  )
}
