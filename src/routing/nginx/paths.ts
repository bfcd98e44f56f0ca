// What ingress-nginx makes of the paths of an Ingress. It reads ImplementationSpecific as Prefix.
import type { Meter } from '../../cel/meter.js'
import { compareText } from '../../kube/identity.js'
import { searchPattern } from '../../kube/pcre.js'

export interface PathRule {
  readonly path: string
  readonly exact: boolean
}

/** Equal for two paths of a host of which only the older is used. */
export function locationKey({ path, exact }: PathRule, host = ''): string {
  return `${exact ? 'exact' : 'prefix'} ${host}${path}`
}

/** Negative if nginx tries the first path before the second: the longer first, and then the later in byte order. */
export function comparePaths(a: string, b: string): number {
  return b.length - a.length || compareText(b, a)
}

/** The path of the location for what lies below a prefix, where that is no regular expression. */
export function subtreeOf(path: string): string {
  return path.endsWith('/') ? path : `${path}/`
}

/** Whether a rewrite-target changes a path. One that equals a prefix does, since `subtreeOf` it then differs. */
export function isRewritten({ path, exact }: PathRule, target: string): boolean {
  return target !== '' && (path !== target || (!exact && subtreeOf(path) !== target))
}

export function asPattern(path: string): string {
  return `(?i)^${path}`
}

/** Whether, on a host whose paths are regular expressions, one path is certain to take the requests for another. */
export function shadows(pattern: string, path: string, meter: Meter): boolean {
  return comparePaths(pattern, path) < 0 && searchPattern(asPattern(pattern), path, meter) === true
}
