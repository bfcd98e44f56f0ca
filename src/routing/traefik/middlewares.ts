// What Traefik's Middlewares do to a request, by the source of release 3.7.
import {
  child,
  listAt,
  nameOf,
  namespaceOf,
  objectAt,
  stringAt,
  stringsAt,
  type Json,
  type KubeObject,
} from '../../kube/object.js'
import type { Inventory } from '../inventory.js'
import { replacedAsGo } from '../patterns.js'
import { targetOf, urlOf, USUAL_PORTS, type HttpRequest } from '../request.js'
import { after, guardedBy, inDoubt, labelOf, redirect, type FoundGuard, type Route } from '../route.js'

// A chain that is longer than this holds itself.
const MAX_CHAINED = 100
const LEAVE_THE_WAY_ALONE = [
  'buffering',
  'circuitBreaker',
  'compress',
  'contentType',
  'errors',
  'grpcWeb',
  'headers',
  'passTLSClientCert',
  'retry',
]

export type Deliver = (request: HttpRequest) => Route

/** The controls that each field of a Middleware's spec provides. */
export type MiddlewareGuards = Readonly<Record<string, FoundGuard['controls']>>

/** Traefik's name for an object of its CRDs. */
export function crdName(namespace: string, name: string): string {
  return name.includes('@') ? name : `${namespace}-${name.replaceAll('.', '-')}@kubernetescrd`
}

export class Middlewares {
  private readonly byName: ReadonlyMap<string, KubeObject>

  constructor(
    private readonly inventory: Inventory,
    private readonly guards: MiddlewareGuards,
  ) {
    this.byName = new Map(inventory.all('Middleware').map((one) => [crdName(namespaceOf(one), nameOf(one)), one]))
  }

  /** The first that is certain not to exist. Traefik then serves nothing by the rule that names it. */
  missingAmong(names: readonly string[]): string | undefined {
    const isSought = (name: string): boolean => name.endsWith('@kubernetescrd') && this.inventory.sees('Middleware')
    return this.unchained(names).find((name) => isSought(name) && !this.byName.has(name))
  }

  through(names: readonly string[], request: HttpRequest, deliver: Deliver): Route {
    const wrap =
      (next: Deliver, name: string): Deliver =>
      (one) =>
        this.apply(name, one, next)
    return this.unchained(names).reduceRight(wrap, deliver)(request)
  }

  private unchained(names: readonly string[]): string[] {
    const all = [...names]
    for (let at = 0, opened = 0; at < all.length && opened < MAX_CHAINED;) {
      const chain = this.byName.get(all[at] ?? '')
      const links = listAt(chain, 'spec', 'chain', 'middlewares')
      if (chain === undefined || links.length === 0) {
        at++
        continue
      }
      opened += links.length
      all.splice(
        at,
        1,
        ...links.map((one) => crdName(stringAt(one, 'namespace') || namespaceOf(chain), stringAt(one, 'name'))),
      )
    }
    return all
  }

  private apply(name: string, request: HttpRequest, next: Deliver): Route {
    const middleware = this.byName.get(name)
    const cause = middleware === undefined ? `Middleware ${name}` : labelOf(middleware)
    const [type = '', settings = null] = Object.entries(objectAt(middleware, 'spec'))[0] ?? []
    const controls = Object.hasOwn(this.guards, type) ? this.guards[type] : undefined
    if (controls !== undefined) return guardedBy([{ cause, controls }], next(request))
    if (LEAVE_THE_WAY_ALONE.includes(type)) return next(request)

    const location = locationBy(type, settings, request)
    if (location === urlOf(request)) return next(request)
    if (location !== undefined)
      return redirect(redirectStatus(child(settings, 'permanent') === true, request), location, cause)
    const path = pathBy(type, settings, request.path)
    if (path === undefined) {
      const text = `${cause} may refuse, redirect or change the request.`
      return inDoubt({ ...after([{ hop: 'rule', state: 'unknown', text }], next(request)), possibleGuards: ['any'] })
    }
    const text = `The path becomes ${targetOf({ path, query: request.query })}, by ${cause}.`
    return after(path === request.path ? [] : [{ hop: 'rewrite', state: 'ok', text }], next({ ...request, path }))
  }
}

export function redirectStatus(isPermanent: boolean, { method }: HttpRequest): number {
  return method === 'GET' ? (isPermanent ? 301 : 302) : isPermanent ? 308 : 307
}

function locationBy(type: string, settings: Json, request: HttpRequest): string | undefined {
  if (type === 'redirectRegex') {
    return replacedAsGo(stringAt(settings, 'regex'), urlOf(request), stringAt(settings, 'replacement'))
  }
  if (type !== 'redirectScheme') return undefined
  const scheme = stringAt(settings, 'scheme') === 'http' ? 'http' : 'https'
  return urlOf({ ...request, scheme, port: Number(stringAt(settings, 'port')) || USUAL_PORTS[scheme] })
}

function pathBy(type: string, settings: Json, path: string): string | undefined {
  const rooted = (text: string): string => (text.startsWith('/') ? text : `/${text}`)
  switch (type) {
    case 'addPrefix':
      return rooted(stringAt(settings, 'prefix') + path)
    case 'stripPrefix':
      return rooted(path.slice(stringsAt(settings, 'prefixes').find((prefix) => path.startsWith(prefix))?.length ?? 0))
    case 'replacePath':
      return rooted(stringAt(settings, 'path'))
    case 'replacePathRegex': {
      const replaced = replacedAsGo(stringAt(settings, 'regex').trim(), path, stringAt(settings, 'replacement').trim())
      return replaced === undefined ? undefined : replaced || '/'
    }
    default:
      return undefined
  }
}
