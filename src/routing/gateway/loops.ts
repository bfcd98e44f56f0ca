// Redirects that lead a client back into redirects for ever. Unlike `trace`, this runs in a review, so it is metered,
// runs no pattern, and tells only of a loop that is certain.
import { compareText } from '../../kube/identity.js'
import type { Charge } from '../../cel/meter.js'
import { listAt, type Json, type KubeObject } from '../../kube/object.js'
import { remembered } from '../../kube/remembered.js'
import { urlOf, type HttpRequest } from '../request.js'
import { CHART_PORTS } from '../traefik/chart.js'
import { hostnamesOn, type Attached } from './attachment.js'
import { filterIn, redirected } from './filters.js'
import { hostnamesCovering } from './hostnames.js'
import { listenersFor, portOf, protocolOf } from './listeners.js'
import { candidatesFor, matchesOf, meets, REGEX, type Candidate, type RuleMatch } from './matches.js'

// Browsers give up after 20. No chain that ends is half as long, and a path that grows never repeats.
const MAX_REDIRECTS = 10
const STEPS_PER_MATCH = 10
const ANY_HOST = 'any-host'

export type RedirectLoop = {
  readonly filter: Json
  readonly listener: Json
  /** The first request, and the two that follow it at most. */
  readonly urls: readonly string[]
  /** Those of any route that could take a request of the loop. */
  readonly hostnames: readonly string[]
}

/** The first loop that starts at a rule of a route and stays on the listeners of one parent. */
export function redirectLoop(
  parent: KubeObject,
  own: Attached,
  others: readonly Attached[],
  charge: Charge,
): RedirectLoop | undefined {
  const listeners = listAt(parent, 'spec', 'listeners')
  const routes = [own, ...others]
  const matchCount = routes.reduce((sum, { route }) => sum + matchesOf(route).length, 0)
  const ranked = remembered((listener: Json) => remembered((host: string) => candidatesFor(host, listener, routes)))

  const winnerOf = (request: HttpRequest): Candidate | undefined => {
    const isOpen = listeners.some((listener) => portOf(listener) === request.port)
    const [listener] = listenersFor(request, isOpen ? request.port : (CHART_PORTS.get(request.port) ?? 0), listeners)
    charge(listeners.length)
    if (listener === undefined) return undefined
    charge(matchCount * STEPS_PER_MATCH)
    // A pattern or a header might take the request out of the loop, so neither is tried.
    const mayTake = (match: RuleMatch): boolean => meets(request, match.path, () => undefined) !== false
    const candidates = ranked(listener)(request.host).filter(mayTake)
    return candidates.slice(0, 1).every(isPlain) && candidates.every(({ path }) => path.type !== REGEX)
      ? candidates[0]
      : undefined
  }

  for (const match of matchesOf(own.route).filter(isPlain)) {
    const filter = filterIn(match.rule, 'requestRedirect')
    if (filter === undefined) continue
    // A redirect to HTTPS that never ends is best shown where it starts from HTTPS.
    for (const listener of own.listeners.toSorted((a, b) => compareText(protocolOf(b), protocolOf(a)))) {
      for (const start of startsOf(match, listener)) {
        const chain = winnerOf(start)?.rule === match.rule ? endlessChain(start, winnerOf) : undefined
        // A rule that only leads into another's loop is not at fault.
        if (!chain?.slice(1).some((request) => winnerOf(request)?.rule === match.rule)) continue
        const hostnames = [...new Set(chain.flatMap(({ host }) => hostnamesCovering(host)))]
        return { filter, listener, urls: chain.slice(0, 3).map(urlOf), hostnames }
      }
    }
  }
  return undefined
}

function isPlain({ path, others }: RuleMatch): boolean {
  return path.type !== REGEX && others.length === 0
}

function startsOf({ route, path }: RuleMatch, listener: Json): HttpRequest[] {
  const scheme = protocolOf(listener) === 'HTTPS' ? 'https' : 'http'
  return hostnamesOn(route, listener).map((hostname) => {
    const host = hostname.replace(/^\*|^$/, ANY_HOST)
    return { scheme, host, port: portOf(listener), path: path.value, query: '', method: 'GET', headers: new Map() }
  })
}

function endlessChain(
  start: HttpRequest,
  winnerOf: (request: HttpRequest) => Candidate | undefined,
): HttpRequest[] | undefined {
  const chain = [start]
  for (let request = start; chain.length <= MAX_REDIRECTS;) {
    const winner = winnerOf(request)
    const filter = winner && filterIn(winner.rule, 'requestRedirect')
    // A host that nothing here names may well live elsewhere.
    if (winner === undefined || filter === undefined || (request.host !== start.host && winner.hostname === '')) {
      return undefined
    }
    request = redirected(filter, winner, request)
    const isRepeat = chain.map(urlOf).includes(urlOf(request))
    chain.push(request)
    if (isRepeat) break
  }
  return chain
}
