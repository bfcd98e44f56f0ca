// A request's whole way: to the proxy, through its rules, and on to the pods.
import { distance } from 'fastest-levenshtein'
import { compareText } from '../kube/identity.js'
import { endpointsStep } from './endpoints.js'
import { entranceStep } from './entrance.js'
import type { Inventory } from './inventory.js'
import { networkStep } from './network.js'
import { requestFor, urlOf, type HttpRequest } from './request.js'
import { after, type Backend, type Entry, type Miss, type Route, type Step } from './route.js'
import type { Site } from './site.js'

const NEAREST_HOSTS = 3
// Browsers give up after as many.
const MAX_REDIRECTS = 20

// What a proxy answers when it has no endpoint, and when it gets no answer from one.
const STATUS_BY_HOP = new Map([
  ['endpoints', 503],
  ['network', 504],
])

export interface TracedRoute extends Route {
  readonly entry: Entry
}

export interface Trace {
  readonly request: HttpRequest
  readonly routes: readonly TracedRoute[]
  readonly strays: readonly Miss[]
  /** Whether an entry has rules or listeners for the host. If none has, `routes` are those of them all. */
  readonly isClaimed: boolean
  /** Empty if the host is known. */
  readonly nearestHosts: readonly string[]
}

/** Of the given entries, it takes those that name the host, or else those that take any, or else all. */
export function trace(request: HttpRequest, site: Site, entries = site.entries): Trace {
  const { host } = request
  const naming = entries.filter((entry) => namesHost(entry, host))
  const claiming = naming.length > 0 ? naming : entries.filter((entry) => entry.hosts().includes(''))
  const routes = (claiming.length > 0 ? claiming : entries)
    .map((entry) => ({
      entry,
      ...wholeRoute(entry, request, site.inventory),
    }))
    .sort((a, b) => Number(a.status === 404) - Number(b.status === 404))
  const strays = site.straysFor(host)

  const known = [...new Set(site.entries.flatMap((entry) => entry.hosts()))].filter(Boolean)
  const isKnown = known.includes(host) || (naming.length > 0 && routes.some(({ status }) => status !== 404))
  const nearestHosts = (isKnown ? [] : known)
    .map((name) => ({ name, edits: distance(name, host) }))
    .sort((a, b) => a.edits - b.edits || compareText(a.name, b.name))
    .slice(0, NEAREST_HOSTS)
    .map(({ name }) => name)
  return { request, routes, strays, isClaimed: claiming.length > 0, nearestHosts }
}

function namesHost(entry: Entry, host: string): boolean {
  return entry.hosts().some((name) => name !== '' && entry.covers(name, host))
}

function wholeRoute(entry: Entry, request: HttpRequest, inventory: Inventory): Route {
  const entrance = entranceStep(entry, request, inventory)
  const route = after([entrance], delivered(markingLoop(entry.route(request), request, entry), entry, inventory))
  return entrance.state === 'fails' ? { outcome: 'error', steps: route.steps } : route
}

/** It follows the redirects that stay on this way in. */
function markingLoop(route: Route, request: HttpRequest, entry: Entry): Route {
  const headers = new Map([...request.headers].filter(([name]) => name !== 'host'))
  let [last, asked] = [route, request]
  for (let count = 0; count < MAX_REDIRECTS; count++) {
    const next = last.location === undefined ? null : URL.parse(last.location, urlOf(asked))
    if (next === null || (next.hostname !== request.host && !namesHost(entry, next.hostname))) return route
    asked = requestFor(next, [307, 308].includes(last.status ?? 0) ? asked.method : 'GET', headers)
    last = entry.route(asked)
  }
  const asLoop = (step: Step): Step => ({
    ...step,
    state: 'fails',
    text: `${step.text} The redirects from there never end.`,
  })
  return { ...route, steps: route.steps.map((step) => (step.hop === 'redirect' ? asLoop(step) : step)) }
}

/** A backend that cannot be reached fails its own share of the requests. */
function delivered(route: Route, entry: Entry, inventory: Inventory): Route {
  if (route.backends === undefined || route.outcome === 'error') return route
  const ways = route.backends.map((backend): { backend: Backend; steps: Step[] } => {
    if (backend.status !== undefined) return { backend, steps: [] }
    const steps = [networkStep(backend, entry.workloads(), inventory) ?? [], endpointsStep(backend, inventory)].flat()
    const status = STATUS_BY_HOP.get(steps.findLast(({ state }) => state === 'fails')?.hop ?? '')
    // The rule's own findings tell of a blocked backend.
    const subjects = route.steps.filter(({ hop }) => hop === 'service').flatMap((step) => step.subjects ?? [])
    const explained = steps.map((step) =>
      step.hop === 'network' ? { ...step, subjects: [...subjects, ...(step.subjects ?? [])] } : step,
    )
    return { backend: status === undefined ? backend : { ...backend, status }, steps: explained }
  })
  const backends = ways.map(({ backend }) => backend)
  const isLost = backends.every(({ status }) => status !== undefined)
  const soften = (step: Step): Step => (step.state === 'fails' && !isLost ? { ...step, state: 'caution' } : step)
  const steps = [...route.steps, ...ways.flatMap((way) => way.steps).map(soften)]
  const status = ways.find((way) => way.steps.length > 0)?.backend.status
  const ending =
    isLost && route.outcome === 'backend'
      ? { outcome: 'error' as const, status, path: undefined, query: undefined }
      : {}
  return { ...route, ...ending, backends, steps }
}
