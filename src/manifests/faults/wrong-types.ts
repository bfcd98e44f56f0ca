import type { Type } from '../../cel/types.js'
import { isJsonList, stringAt, type Json } from '../../kube/object.js'
import { BASE64 } from '../../kube/type-table.js'
import type { Manifest } from '../parse.js'
import type { ManifestFault } from './fault.js'
import { narrowExpectation, type WrongType } from './schema-walk.js'

const TYPE_NAMES: Partial<Record<Type['kind'], string>> = {
  bool: 'a boolean',
  int: 'an integer',
  double: 'a number',
  list: 'a list',
  map: 'a map',
  record: 'a map',
}

export function wrongTypeFault(wrong: WrongType, manifest: Manifest): ManifestFault {
  const { path, value, expected } = wrong
  const isSecretData = manifest.object.kind === 'Secret' && path[0] !== 'metadata'
  const spelling = manifest.document.spellingAt([...manifest.root, ...path])
  const meant = intendedValue(value, spelling, expected)
  const fault = { rule: 'wrong-type', action: 'deny', path } as const
  const narrow = narrowExpectation(wrong)
  if (narrow !== undefined) {
    const fix = expected === BASE64 && isSecretData ? 'Encode it, or put it under stringData.' : `Write ${narrow}.`
    const message = `${isSecretData || expected === BASE64 ? 'This' : JSON.stringify(value)} is not ${narrow}.`
    return { ...fault, message, symptom: `cannot be handled as a ${stringAt(manifest.object, 'kind')}`, fix }
  }
  const wanted = TYPE_NAMES[expected.kind] ?? 'a string'
  const needsQuotes = typeof meant === 'string'
  const mend = needsQuotes ? 'Put it in quotes.' : 'Remove the quotes.'
  return {
    ...fault,
    message: `${needsQuotes && !isSecretData ? `Without quotes, ${meant}` : 'This'} is ${typeName(value)}, but ${wanted} belongs here.`,
    symptom: 'cannot unmarshal ... into Go struct field',
    fix:
      meant === undefined ? `Write ${wanted}${expected.kind === 'list' ? ', with "- " before each item' : ''}.` : mend,
    ...(meant !== undefined && !isSecretData && { value: meant }),
  }
}

function typeName(value: Json): string {
  if (typeof value !== 'object') return `a ${typeof value}`
  return isJsonList(value) ? 'a list' : 'a map'
}

/** Only where quotes are all that is wrong. "0644" is left alone: without them it would be read as octal. */
function intendedValue(value: Json, spelling: string | undefined, { kind }: Type): Json | undefined {
  if (kind === 'string') return spelling
  if (typeof value !== 'string') return undefined
  if (kind === 'bool' && (value === 'true' || value === 'false')) return value === 'true'
  return kind === 'int' && /^(0|-?[1-9]\d{0,14})$/.test(value) ? Number(value) : undefined
}
