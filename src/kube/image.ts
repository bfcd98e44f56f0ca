import type { Json, JsonObject } from './object.js'
import { perObject } from './remembered.js'

export type ImageReference = {
  readonly registry: string
  readonly repository: string
  /** Empty when the reference has none, as is `digest`. */
  readonly tag: string
  readonly digest: string
}

const DOCKER_HUB = 'docker.io'

/** Splits a reference as container runtimes do, with Docker Hub's short forms written out. It does not validate. */
export function parseImage(reference: string): ImageReference {
  const [nameAndTag = '', digest = ''] = reference.trim().split('@', 2)
  const colon = nameAndTag.lastIndexOf(':')
  const tagged = colon > nameAndTag.lastIndexOf('/')
  const name = tagged ? nameAndTag.slice(0, colon) : nameAndTag
  const tag = tagged ? nameAndTag.slice(colon + 1) : ''

  const slash = name.indexOf('/')
  const host = slash >= 0 && isHost(name.slice(0, slash)) ? name.slice(0, slash) : undefined
  const path = host === undefined ? name : name.slice(slash + 1)
  const registry = host === undefined || host === 'index.docker.io' ? DOCKER_HUB : host
  const repository = registry === DOCKER_HUB && !path.includes('/') ? `library/${path}` : path
  return { registry, repository, tag, digest }
}

function isHost(segment: string): boolean {
  return segment === 'localhost' || /[.:A-Z]/.test(segment)
}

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
