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
