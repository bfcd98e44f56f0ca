// Any other controller, as far as the Ingress specification says what it does.
import { objectAt } from '../../kube/object.js'
import { backendKey, toBackends } from '../backends.js'
import type { Inventory } from '../inventory.js'
import type { HttpRequest } from '../request.js'
import {
  after,
  doubt,
  doubted,
  failure,
  guardedBy,
  inDoubt,
  labelOf,
  type Miss,
  type Route,
  type Step,
} from '../route.js'
import { certificateStep } from './certificate.js'
import type { IngressRouter } from './entry.js'
import {
  byHost,
  defaultBackendOf,
  hostnamesFor,
  missOf,
  pathsOn,
  pathTitle,
  secretsFor,
  serviceOf,
  subjectOf,
  type IngressPath,
  type Served,
} from './served.js'
import { isBelow, nearMiss, NO_MATCH, plainStartOf, withoutLastSlash } from '../paths.js'

// The specification names no status for a backend that is missing. This is the usual one.
const BACKEND_RULES = { status: 503 }
// The names under which controllers take instructions that change a request's way. Only ingress-nginx reads its own.
const STEERING =
  /^(?!nginx\.ingress\.)[^/]+\/.*(middlewares|plugins|rewrite|redirect|strip|snippet|actions|conditions|regex|auth|matcher)/

export class SpecificationRouter implements IngressRouter {
  private readonly byHost: ReadonlyMap<string, readonly Served[]>

  constructor(
    ingresses: readonly Served[],
    private readonly inventory: Inventory,
  ) {
    this.byHost = byHost(ingresses)
  }

  hosts(): string[] {
    return [...this.byHost.keys()]
  }

  route(request: HttpRequest): Route {
    const hosts = hostnamesFor(request.host)
    const ingresses = hosts.flatMap((host) => this.byHost.get(host) ?? [])
    const paths = hosts.map((host) => (this.byHost.get(host) ?? []).flatMap((served) => pathsOn(host, served)))
    const handshake = request.scheme === 'https' ? [this.certificateFor(request.host, ingresses)] : []
    const takers = paths.map((ofHost) => ofHost.filter((one) => mayTake(one, request.path)).sort(compareRanks))
    const [winner, ...losers] = takers.find((ofHost) => ofHost.length > 0) ?? []
    const misses = (): Miss[] =>
      paths
        .flat()
        .filter((one) => one !== winner)
        .flatMap((one) => missOf(one, shortfallOf(one, request.path, winner)))

    if (winner === undefined) {
      const owner = ingresses.find((served) => defaultBackendOf(served) !== undefined)
      if (owner === undefined)
        return after(handshake, failure({ hop: 'rule', text: 'No rule takes the request.', misses }, 404))
      const step = {
        hop: 'rule',
        state: 'ok',
        text: `The defaultBackend of ${labelOf(owner.ingress)}.`,
        misses,
      } as const
      return after([...handshake, step], this.answer(owner, undefined, request))
    }

    const leadsElsewhere = (other: IngressPath): boolean =>
      compareRanks(winner, other) === 0 && destinationOf(other) !== destinationOf(winner)
    const doubts = [
      isCertain(winner, request.path) ? '' : 'What an ImplementationSpecific path matches is up to the controller.',
      losers.some(leadsElsewhere) ? 'Which of two equal paths wins is up to the controller.' : '',
    ].filter(Boolean)
    const text = [`${pathTitle(winner)}.`, ...doubts].join(' ')
    const step: Step = {
      hop: 'rule',
      state: doubts.length > 0 ? 'unknown' : 'ok',
      text,
      misses,
      subjects: [subjectOf(winner)],
    }
    const route = after([...handshake, step], this.answer(winner.served, winner, request))
    return doubts.length > 0 ? inDoubt(route) : route
  }

  private certificateFor(host: string, ingresses: readonly Served[]): Step {
    if (ingresses.some((served) => secretsFor(host, served).length > 0))
      return certificateStep(host, ingresses, this.inventory)
    return { hop: 'certificate', state: 'unseen', text: 'No Ingress names one, so the controller must bring it.' }
  }

  private answer(served: Served, path: IngressPath | undefined, request: HttpRequest): Route {
    const backend = serviceOf(served, path === undefined ? defaultBackendOf(served) : path.backend)
    if (backend === undefined)
      return doubt({ hop: 'service', text: 'What a resource backend leads to is up to the controller.' })
    const route = guardedBy(served.guards, toBackends([backend], request, BACKEND_RULES, this.inventory))
    const steering = Object.keys(objectAt(served.ingress, 'metadata', 'annotations')).filter(
      (key) => STEERING.test(key) && !(request.scheme === 'https' && key.endsWith('ssl-redirect')),
    )
    if (steering.length === 0) return route
    const text = `${steering.join(' and ')} may refuse, redirect or change the request.`
    return doubted(text, route)
  }
}

function mayTake({ type, path }: IngressPath, requested: string): boolean {
  if (type === 'ImplementationSpecific') return requested.startsWith(withoutLastSlash(plainStartOf(path)))
  return type === 'Exact' ? path === requested : isBelow(requested, path)
}

/** Every controller takes an ImplementationSpecific path to match itself. */
function isCertain({ type, path }: IngressPath, requested: string): boolean {
  return type !== 'ImplementationSpecific' || path === requested
}

function compareRanks(a: IngressPath, b: IngressPath): number {
  return withoutLastSlash(b.path).length - withoutLastSlash(a.path).length || Number(b.exact) - Number(a.exact)
}

function destinationOf({ served, backend }: IngressPath): string {
  return backendKey(serviceOf(served, backend))
}

function shortfallOf(path: IngressPath, requested: string, winner: IngressPath | undefined): string {
  if (winner === undefined || !mayTake(path, requested)) {
    return nearMiss(path.path, requested, path.exact) || (winner === undefined ? NO_MATCH : '')
  }
  if (path.host !== winner.host) return 'the winner has a more specific host'
  return compareRanks(winner, path) === 0
    ? 'it ranks the same'
    : `the winner ${winner.exact ? 'is Exact' : 'has a longer path'}`
}
