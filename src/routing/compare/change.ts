// Whether two answers to a request differ in a way that matters, and how.
import { percentOf } from '../backends.js'
import { requestFor, urlOf, USUAL_PORTS, type HttpRequest } from '../request.js'
import { decisiveStep, type Entry, type Guard, type Hop, type Route } from '../route.js'
import { guardsTitle } from '../wording.js'
import { withoutLastSlash } from '../paths.js'

/** In the order of a report. */
export const KINDS = ['protection', 'route', 'other'] as const

export interface Change {
  readonly kind: (typeof KINDS)[number]
  /** Completes "These requests would". */
  readonly cause: string
  /** The controls that the request no longer meets. */
  readonly lostGuards?: readonly Guard[]
}

export interface Answer {
  readonly route: Route
  /** Where it ends once a redirect to the same URL under HTTPS is followed. */
  readonly landing: Route
  /** Browsers refuse all but a `good` one. A `stand-in` is served where none was asked for. */
  readonly certificate: 'good' | 'bad' | 'stand-in'
}

const SIGN_INS: readonly (Guard | 'any')[] = ['basic-auth', 'external-auth']
const ALTERNATIVES = [...SIGN_INS, 'source-range']
const PERMANENT = [301, 308]
const LOSS_BY_HOP: Partial<Record<Hop, string>> = {
  listener: 'find no listener',
  certificate: 'fail in the handshake',
  service: 'find no usable backend',
  rule: 'find no rule that serves them',
}

export function answerAt(entry: Entry, request: HttpRequest): Answer {
  const whole = entry.route(request)
  const route = whole.departure ?? whole
  const steps = route.steps.some(({ hop }) => hop === 'certificate') ? route.steps : whole.steps
  const refused = steps.find(({ hop, state }) => hop === 'certificate' && state === 'caution')
  const certificate = refused === undefined ? 'good' : refused.subjects?.length ? 'bad' : 'stand-in'
  const secure = { ...request, scheme: 'https', port: USUAL_PORTS.https } as const
  const isUpgraded = request.scheme === 'http' && destinationOf(route, request) === withoutLastSlash(urlOf(secure))
  return { route, landing: isUpgraded ? answerAt(entry, secure).route : route, certificate }
}

/** Undefined if they are alike, and `doubt` if that cannot be told. */
export function changeBetween(from: Answer, to: Answer, request: HttpRequest): Change | 'doubt' | undefined {
  const [before, after] = [from.route, to.route]
  if (isDead(from.landing) && isDead(to.landing)) return undefined
  // No browser gets past a stand-in certificate, so what lies behind it is not in use.
  if (from.certificate === 'stand-in' && isDead(after)) return undefined
  const unmet = isLikelyServed(after) && !isUnclaimed(from.landing) ? guardsLost(from.landing, after) : []
  const lostGuards = unmet.filter((guard) => !mayHave(after, guard))
  if (lostGuards.length > 0) return { kind: 'protection', cause: `lose ${guardsTitle(lostGuards)}`, lostGuards }
  if (isOpened(from.landing, after)) return { kind: 'protection', cause: 'be open, where today they are closed' }
  const loss = routeLoss(from, to)
  if (loss !== '') return { kind: 'route', cause: loss }
  const cause = otherCause(from, to, request)
  if (cause !== '') return { kind: 'other', cause }
  return unmet.length > 0 || [before, after].some(({ outcome }) => outcome === 'unknown') ? 'doubt' : undefined
}

function isOpened(before: Route, after: Route): boolean {
  return (
    isDead(before) && decisiveStep(before)?.hop === 'access' && after.outcome === 'backend' && !after.guards?.length
  )
}

function routeLoss({ route: before, certificate }: Answer, to: Answer): string {
  if (before.outcome !== 'redirect' && !isLikelyServed(before)) return ''
  if (isDead(to.route)) return LOSS_BY_HOP[decisiveStep(to.route)?.hop ?? 'rule'] ?? 'fail'
  return certificate === 'good' && to.certificate !== 'good' ? 'get a certificate that browsers refuse' : ''
}

function otherCause(from: Answer, to: Answer, request: HttpRequest): string {
  const [before, after] = [from.route, to.route]
  if (isLikelyServed(before) && isLikelyServed(after) && sharesOf(before) !== sharesOf(after))
    return 'reach other backends'
  if (before.outcome === 'unknown' || after.outcome === 'unknown') return ''
  if (isDead(before)) return 'get an answer, where today they get none'
  if (before.outcome === 'redirect') {
    if (after.outcome !== 'redirect')
      return from.landing === before ? 'no longer be redirected' : 'be served over plain HTTP'
    const next = from.landing === before && to.landing.outcome === 'redirect' ? to.landing : after
    if (destinationOf(before, request) !== destinationOf(next, request)) return 'be redirected elsewhere'
    return PERMANENT.includes(before.status ?? 0) === PERMANENT.includes(next.status ?? 0)
      ? ''
      : 'be redirected with another status'
  }
  if (after.outcome === 'redirect') return to.landing === after ? 'be redirected' : 'be redirected to HTTPS'
  if (before.path !== after.path || before.query !== after.query) return 'reach their backend under another path'
  const gained = (after.guards ?? []).filter((guard) => !before.guards?.includes(guard))
  return gained.length === 0 ? '' : `be behind ${guardsTitle(gained)}`
}

/** Two errors count as alike, whatever their status. */
function isDead({ outcome, isFallback }: Route): boolean {
  return outcome === 'error' || isFallback === true
}

function isUnclaimed({ status, isFallback }: Route): boolean {
  return status === 404 || isFallback === true
}

function isLikelyServed(route: Route): boolean {
  return !isDead(route) && (route.backends ?? []).length > 0
}

/** One kind of sign-in may stand in for another. */
function guardsLost({ guards = [], needsOneGuard }: Route, after: Route): Guard[] {
  const lost = guards.filter((guard) => !(after.guards ?? []).some((other) => standsFor(other, guard)))
  const isOneLeft =
    needsOneGuard === true && guards.some((guard) => ALTERNATIVES.includes(guard) && !lost.includes(guard))
  return isOneLeft ? lost.filter((guard) => !ALTERNATIVES.includes(guard)) : lost
}

function mayHave({ possibleGuards = [] }: Route, guard: Guard): boolean {
  return possibleGuards.some((other) => other === 'any' || standsFor(other, guard))
}

function standsFor(other: Guard, guard: Guard): boolean {
  return other === guard || (SIGN_INS.includes(other) && SIGN_INS.includes(guard))
}

function sharesOf({ backends = [] }: Route): string {
  const shares = backends.map((one) => [
    one.namespace,
    one.name,
    one.port,
    percentOf(one, backends),
    one.status !== undefined,
  ])
  return shares.map(String).sort().join(' ')
}

/** ingress-nginx drops a last slash on the way to HTTPS, and keeping it is no loss. */
function destinationOf({ location }: Route, request: HttpRequest): string | undefined {
  const url = location === undefined ? null : URL.parse(location, urlOf(request))
  if (url === null) return location
  const next = urlOf(requestFor(url))
  return url.protocol === 'https:' && request.scheme === 'http' ? withoutLastSlash(next) : next
}
