import { isDeepStrictEqual } from 'node:util'
import { child, isJsonList, isJsonObject, type Json } from '../../kube/object.js'

/** What a new list or map adds to the present one. Nothing if it also drops or changes a part, or if all of it is new. */
export function gainOf(present: Json | undefined, value: Json | undefined): { gain: Json } | undefined {
  if (isJsonList(present) && isJsonList(value)) {
    const extra = value.length - present.length
    if (present.length === 0 || extra <= 0) return undefined
    if (isDeepStrictEqual(value.slice(0, -extra), present)) return { gain: value.slice(-extra) }
    return isDeepStrictEqual(value.slice(extra), present) ? { gain: value.slice(0, extra) } : undefined
  }
  if (!isJsonObject(present) || !isJsonObject(value)) return undefined
  const entries = Object.entries(present)
  const added = Object.entries(value).filter(([key]) => child(present, key) === undefined)
  const keepsAll = entries.every(([key, kept]) => isDeepStrictEqual(child(value, key), kept))
  return keepsAll && entries.length > 0 && added.length > 0 ? { gain: Object.fromEntries(added) } : undefined
}
