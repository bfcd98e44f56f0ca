import { patchFor } from '../engine/patch.js'
import type { FieldPath } from '../kube/field-path.js'
import { isJsonList, isJsonObject, valueAt, type Json, type KubeObject } from '../kube/object.js'
import type { Site } from '../policy/source/code.js'

const STEP = /(?:^|\.)([^.[\]\s]+)|\[(\d+)\]|\["([^"]*)"\]|\['([^']*)'\]/y

/** The inverse of `formatPath`. */
export function parseField(field: string, site: Site): FieldPath {
  const path: (string | number)[] = []
  STEP.lastIndex = 0
  do {
    const [whole, word, position, doubleQuoted, singleQuoted = ''] = STEP.exec(field) ?? []
    if (whole === undefined)
      throw site.error('Write a field like spec.rules[0].host or metadata.labels["a.io/b"].', 'key')
    path.push(position === undefined ? (word ?? doubleQuoted ?? singleQuoted) : Number(position))
  } while (STEP.lastIndex < field.length)
  return path
}

/** Applies a case's `set`. */
export function withEdits(original: KubeObject, edits: Readonly<Record<string, Json>>, site: Site): KubeObject {
  let object = original
  for (const [field, value] of Object.entries(edits)) {
    const path = parseField(field, site.at(field))
    const edited = value === null ? without(object, path) : patchFor(object, path, value)?.object
    const fault = value === null ? `There is no ${field} to remove.` : `The object has no place for ${field}.`
    if (edited === undefined) throw site.at(field).error(fault, 'key')
    object = edited
  }
  return object
}

function without(object: KubeObject, path: FieldPath): KubeObject | undefined {
  if (valueAt(object, path) === undefined) return undefined
  const parentPath = path.slice(0, -1)
  const parent = valueAt(object, parentPath)
  const last = path.at(-1)
  const rest = isJsonList(parent)
    ? parent.filter((_, position) => position !== last)
    : Object.fromEntries(Object.entries(parent ?? {}).filter(([key]) => key !== last))
  return parentPath.length === 0 && isJsonObject(rest) ? rest : patchFor(object, parentPath, rest)?.object
}
