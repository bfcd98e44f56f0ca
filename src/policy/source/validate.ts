import * as z from 'zod'
import { didYouMean } from '../../cel/nearest.js'
import { formatPath, type FieldPath } from '../../kube/field-path.js'
import { valueAt } from '../../kube/object.js'
import { InputError, InputErrors } from '../../manifests/input-error.js'
import type { PolicyDocument } from './policy-document.js'

const TYPE_NAMES: Record<string, string> = {
  object: 'a mapping',
  record: 'a mapping',
  array: 'a list',
  string: 'text; quote it',
  boolean: 'true or false',
}

/** The document's value, once it is known to have the format. */
export function validate<Format extends z.ZodType>(document: PolicyDocument, format: Format): z.infer<Format> {
  const result = format.safeParse(document.value, { jitless: true })
  // Zod's copy would drop a key named __proto__.
  if (result.success) return document.value as z.infer<Format>
  throw new InputErrors(result.error.issues.flatMap((issue) => explainIssue(issue, [], document, format)))
}

function explainIssue(
  issue: z.core.$ZodIssue,
  base: FieldPath,
  document: PolicyDocument,
  format: z.ZodType,
): InputError[] {
  const path = [...base, ...(issue.path as FieldPath)]
  if (issue.code === 'unrecognized_keys') {
    const known = keysAt(format, path)
    return issue.keys.map((key) => {
      const hint = didYouMean(key, known) || ` The keys here are ${known.join(', ')}.`
      return new InputError(`Unknown key "${key}".${hint}`, document.locate([...path, key], 'key'))
    })
  }
  const value = valueAt(document.value, path)
  const subject = path.length === 0 ? 'The document' : formatPath(path)
  if (value === undefined) return [new InputError(`${subject} is missing.`, document.locate(path))]
  if (issue.code === 'invalid_union') {
    // An alternative of the right outer type has the more exact complaint.
    const inner = issue.errors.find((issues) => issues.every((one) => one.path.length > 0 || 'keys' in one))
    if (inner !== undefined) return inner.flatMap((one) => explainIssue(one, path, document, format))
  }
  const aim = issue.code === 'invalid_key' ? 'key' : 'value'
  return [new InputError(`${subject} ${complaint(issue, value)}`, document.locate(path, aim))]
}

function complaint(issue: z.core.$ZodIssue, value: unknown): string {
  if (value === null) return 'is empty.'
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}.`
    case 'invalid_value': {
      const allowed = issue.values.map(String)
      return `must be ${allowed.join(' or ')}.${typeof value === 'string' ? didYouMean(value, allowed) : ''}`
    }
    case 'invalid_key':
      return `has a name that ${issue.issues[0]?.message ?? 'is not allowed'}.`
    case 'too_small':
      return 'is empty.'
    case 'too_big':
      return `is longer than ${issue.maximum} characters.`
    default:
      return `${issue.message}.`
  }
}

function keysAt(format: z.core.$ZodType | undefined, path: FieldPath): string[] {
  const [step, ...rest] = path
  if (format instanceof z.ZodOptional || format instanceof z.ZodNullable) return keysAt(format.unwrap(), path)
  if (format instanceof z.ZodUnion) return format.options.flatMap((option) => keysAt(option, path))
  if (format instanceof z.ZodArray) return keysAt(format.element, rest)
  if (format instanceof z.ZodRecord) return keysAt(format.valueType, rest)
  if (!(format instanceof z.ZodObject)) return []
  const shape = format.shape as Record<string, z.ZodType>
  return step === undefined ? Object.keys(shape) : keysAt(shape[step], rest)
}
