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
  const naming = entries.filter((entry) => entry.hosts().some((name) => name !== '' && entry.covers(name, host)))
  const claiming = naming.length > 0 ? naming : entries.filter((entry) => entry.hosts().includes(''))
  const routes = (claiming.length > 0 ? claiming : entries).map((entry) => ({
    entry,
    ...wholeRoute(entry, request, site.inventory),
  }))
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

function wholeRoute(entry: Entry, request: HttpRequest, inventory: Inventory): Route {
  const entrance = entranceStep(entry, request, inventory)
  const route = after([entrance], delivered(markingLoop(entry.route(request), request), entry, inventory))
  return entrance.state === 'fails' ? { outcome: 'error', steps: route.steps } : route
}

function markingLoop(route: Route, request: HttpRequest): Route {
  const next = route.location === undefined ? null : URL.parse(route.location, urlOf(request))
  if (next === null || urlOf(requestFor(next)) !== urlOf(request)) return route
  const asLoop = (step: Step): Step => ({
    ...step,
    state: 'fails',
    text: `${step.text} That is the same URL, so it never ends.`,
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
