import { posix } from 'node:path'
import { child, listAt, objectAt, stringAt, type Json } from './object.js'

export type Mount = {
  /** Its place in the container's `volumeMounts`. */
  readonly index: number
  readonly volume: string
  readonly mountPath: string
  /** The volume's kind, such as `emptyDir`. */
  readonly source: string
  readonly writable: boolean
}

// The kubelet mounts these read-only whatever the pod asks for.
const READ_ONLY_SOURCES = ['configMap', 'downwardAPI', 'image', 'projected', 'secret']

/** The innermost mount that holds a path, if the path is not on the container's root file system. */
export function mountAt(podSpec: Json, container: Json, path: string): Mount | undefined {
  const mounts = listAt(container, 'volumeMounts')
  let innermost: { index: number; mountPath: string } | undefined
  for (const [index, mount] of mounts.entries()) {
    const mountPath = posix.resolve('/', stringAt(mount, 'mountPath'))
    const holdsPath = mountPath === '/' || `${path}/`.startsWith(`${mountPath}/`)
    if (holdsPath && mountPath.length > (innermost?.mountPath.length ?? 0)) innermost = { index, mountPath }
  }
  if (innermost === undefined) return undefined

  const mount = mounts[innermost.index]
  const name = stringAt(mount, 'name')
  const volume = objectAt(listAt(podSpec, 'volumes').find((candidate) => stringAt(candidate, 'name') === name))
  const source = Object.keys(volume).find((key) => key !== 'name') ?? 'emptyDir'
  const readOnly = child(mount, 'readOnly') === true || child(child(volume, source), 'readOnly') === true
  return { ...innermost, volume: name, source, writable: !readOnly && !READ_ONLY_SOURCES.includes(source) }
}
