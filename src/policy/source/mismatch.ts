import { describe } from '../../cel/check.js'
import { typeNameOf } from '../../cel/convert.js'
import { didYouMean } from '../../cel/nearest.js'
import { formatPath, type FieldPath } from '../../kube/field-path.js'
import { narrowExpectation, type Mismatches } from '../../manifests/faults/schema-walk.js'

/** The first way in which a value of a policy or a test does not fit the Kubernetes schema. */
export function describeMismatch(mismatches: Mismatches): { path: FieldPath; reason: string } | undefined {
  const [unknown] = mismatches.unknownFields
  if (unknown !== undefined) {
    const { path, name, parent } = unknown
    return { path, reason: `${parent.name} has no field "${name}".${didYouMean(name, parent.fieldNames())}` }
  }
  const [wrong] = mismatches.wrongTypes
  if (wrong === undefined) return undefined
  const { path, value, expected } = wrong
  const field = formatPath(path) || 'The field'
  const narrow = narrowExpectation(wrong)
  if (narrow !== undefined) return { path, reason: `${field} must be ${narrow}.` }
  const advice = expected.kind === 'string' && typeof value !== 'object' ? ' Quote it.' : ''
  const reason = `${field} holds ${describe(expected)}, but is given ${typeNameOf(value)}.`
  return { path, reason: reason + advice }
}
