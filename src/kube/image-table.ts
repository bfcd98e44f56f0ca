import { parseImage } from './image.js'
import { child, type Json, type JsonObject } from './object.js'

/** The entry whose key, such as `/team/app`, is the longest ending of the path of an image's repository. */
export function entryForImage(reference: string, table: JsonObject): Json | undefined {
  const path = `/${parseImage(reference).repository}`
  for (let slash = 0; slash >= 0; slash = path.indexOf('/', slash + 1)) {
    const entry = child(table, path.slice(slash))
    if (entry !== undefined) return entry
  }
  return undefined
}
