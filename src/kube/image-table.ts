import { parseImage } from './image.js'
import type { Json, JsonObject } from './object.js'
import { perObject } from './remembered.js'

/** The last segments of the keys, each once. */
const lastSegmentsOf = perObject((table: JsonObject) => [
  ...new Set(Object.keys(table).map((key) => key.slice(key.lastIndexOf('/') + 1))),
])

/** The entry whose key, such as `/team/app`, is the longest ending of the path of an image's repository. */
export function entryForImage(reference: string, table: JsonObject): Json | undefined {
  // Nearly every image of a cluster has no entry, and this shows it without parsing.
  if (!lastSegmentsOf(table).some((segment) => reference.includes(segment))) return undefined
  const path = `/${parseImage(reference).repository}`
  const [longest] = Object.keys(table)
    .filter((key) => key.startsWith('/') && path.endsWith(key))
    .sort((a, b) => b.length - a.length)
  return longest === undefined ? undefined : table[longest]
}
