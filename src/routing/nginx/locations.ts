// The locations that ingress-nginx writes for a host, and the one that nginx chooses for a request.
import { groupBy } from '../../kube/group-by.js'
import type { Json } from '../../kube/object.js'
import { outlinePattern } from '../../kube/pcre.js'
import { defaultBackendOf, isCatchAll, pathsOn, serviceOf, type IngressPath, type Served } from '../ingress/served.js'
import { matchPattern } from '../patterns.js'
import { isOn } from './annotations.js'
import { asPattern, comparePaths, locationKey, subtreeOf, type PathRule } from './paths.js'

export interface Location extends PathRule {
  /** The Ingress whose annotations it has. */
  readonly served: Served | undefined
  /** Absent from the `/` that every server starts with. */
  readonly rule?: IngressPath
  /** Undefined for the controller's default backend. */
  readonly backend: Json | undefined
  /** Its rewrite-target, or '' if that changes nothing. */
  readonly target: string
}

export interface Locations {
  /** In the order in which they are written. */
  readonly all: readonly Location[]
  /** The Ingress that makes every one of them a regular expression, if one does. */
  readonly regexCause: Served | undefined
  /** The paths that an older one has taken. */
  readonly dropped: readonly IngressPath[]
  /** Why nginx refuses them, or ''. */
  readonly problem: string
}

/** `ingresses` are those of the host without canaries, oldest first. */
export function locationsOf(host: string, ingresses: readonly Served[]): Locations {
  const root = rootOf(host, ingresses)
  const byKey = new Map<string, Location>([[locationKey(root), root]])
  const dropped: IngressPath[] = []
  for (const rule of ingresses.flatMap((served) => pathsOn(host, served))) {
    const { served, path, exact, backend } = rule
    const holder = byKey.get(locationKey(rule))
    if (serviceOf(served, backend) === undefined) continue
    const isFree = holder === undefined || (holder === root && !(root.served && isCatchAll(root.served)))
    if (isFree) byKey.set(locationKey(rule), { path, exact, served, rule, backend, target: targetOf(served, path) })
    else dropped.push(rule)
  }
  const all = [...byKey.values()]
    .sort((a, b) => comparePaths(a.path, b.path))
    .flatMap((location) => split(location, byKey.has(locationKey({ path: location.path, exact: true }))))
  const regexCause = all.find(isPattern)?.served
  return { all, regexCause, dropped, problem: regexCause === undefined ? repeatIn(all) : badPatternIn(all) }
}

/** A catch-all brings its annotations, but neither redirects nor rewrites. */
function rootOf(host: string, ingresses: readonly Served[]): Location {
  const served = host === '' ? ingresses.find(isCatchAll) : ingresses[0]
  const target = host === '' ? '' : targetOf(served, '/')
  return { path: '/', exact: false, served, backend: served && defaultBackendOf(served), target }
}

function targetOf(served: Served | undefined, path: string): string {
  const target = served?.annotations['rewrite-target'] ?? ''
  return target === path ? '' : target
}

function isPattern({ served, target }: Location): boolean {
  return target !== '' || (served !== undefined && !isCatchAll(served) && isOn(served, 'use-regex'))
}

/** A prefix becomes one location for what lies below it, and an exact one for itself. */
function split(location: Location, hasExactTwin: boolean): Location[] {
  if (location.exact || location.path === '/' || isPattern(location)) return [location]
  const path = subtreeOf(location.path)
  const subtree = { ...location, path, target: targetOf(location.served, path) }
  return hasExactTwin ? [subtree] : [subtree, { ...location, exact: true }]
}

function repeatIn(all: readonly Location[]): string {
  const repeated = [...groupBy(all, (location) => locationKey(location)).values()].find(
    (alike) => alike.length > 1,
  )?.[0]
  return repeated === undefined ? '' : `it has the location ${repeated.path} twice`
}

function badPatternIn(all: readonly Location[]): string {
  const bad = all.find(({ path }) => outlinePattern(path).problem !== '')
  return bad === undefined ? '' : `${bad.path} is no valid regular expression`
}

/** Undefined where a pattern is beyond this model. `path` is as `normalised` gives it. */
export function matches({ regexCause }: Locations, location: Location, path: string): boolean | undefined {
  if (regexCause === undefined) return location.exact ? path === location.path : path.startsWith(location.path)
  const match = matchPattern(asPattern(location.path), path)
  return match === undefined ? undefined : match !== null
}

export interface Chosen {
  readonly location: Location
  /** nginx sends a request for `/a` to `/a/` if only that has a location. */
  readonly addsSlash: boolean
}

export function chooseLocation(locations: Locations, path: string): Chosen | undefined {
  const fitting = locations.all.filter((location) => matches(locations, location, path) !== false)
  if (locations.regexCause !== undefined) return fitting[0] && { location: fitting[0], addsSlash: false }
  const location = fitting.find(({ exact }) => exact) ?? fitting.sort((a, b) => b.path.length - a.path.length)[0]
  const withSlash = location?.path === path ? undefined : locations.all.find((one) => one.path === `${path}/`)
  return withSlash ? { location: withSlash, addsSlash: true } : location && { location, addsSlash: false }
}

/** The path that nginx matches: without escapes, repeated slashes and dot segments. Undefined if it refuses it. */
export function normalised(path: string): string | undefined {
  if (/%(?![0-9a-f]{2})|%00/i.test(path)) return undefined
  const decoded = path.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString())
  const segments: string[] = []
  for (const segment of decoded.split('/')) {
    if (segment === '..' && segments.pop() === undefined) return undefined
    if (!['', '.', '..'].includes(segment)) segments.push(segment)
  }
  const isFolder = segments.length > 0 && /\/\.{0,2}$/.test(decoded)
  return `/${segments.join('/')}${isFolder ? '/' : ''}`
}
