// What becomes of one request at one proxy, and the steps that lead there.
import type { FieldPath } from '../kube/field-path.js'
import { objectLabel } from '../kube/object-name.js'
import { nameOf, namespaceOf, stringAt, type KubeObject } from '../kube/object.js'
import type { HttpRequest } from './request.js'

export type Outcome = 'backend' | 'redirect' | 'error' | 'unknown'

export type Guard =
  'basic-auth' | 'external-auth' | 'source-range' | 'source-denylist' | 'client-certificate' | 'rate-limit' | 'firewall'

export const GUARD_TITLES: Readonly<Record<Guard, string>> = {
  'basic-auth': 'a password',
  'external-auth': 'an external sign-in',
  'source-range': 'a list of allowed addresses',
  'source-denylist': 'a list of refused addresses',
  'client-certificate': 'a client certificate',
  'rate-limit': 'a rate limit',
  firewall: 'a web application firewall',
}

/** An access control, and what switches it on. */
export type Control = readonly [Guard, string]

/** What a policy or an annotation provides, as the module `guards` in policies/ tells it: one of some controls. */
export type FoundGuard = { readonly cause: string; readonly controls: readonly (Guard | 'any')[] }

export type Hop =
  | 'entrance'
  | 'listener'
  | 'server'
  | 'certificate'
  | 'rule'
  | 'redirect'
  | 'access'
  | 'rewrite'
  | 'service'
  | 'network'
  | 'endpoints'

/** An object, or a part of one, whose findings may explain a step. */
export interface Subject {
  readonly object: KubeObject
  readonly path?: FieldPath
}

/** A rule that might have been expected to take the request, and why it does not. */
export interface Miss {
  readonly text: string
  readonly subject: Subject
}

export interface Step {
  readonly hop: Hop
  /**
   * `unseen` is taken to pass, since its objects are not in sight. `caution` lets the request pass, or some of them, but
   * may well be what its sender is asking about. `unknown` keeps the route's end from being told.
   */
  readonly state: 'ok' | 'unseen' | 'caution' | 'fails' | 'unknown'
  readonly text: string
  /** Worked out when asked for, since a host may have thousands of rules. */
  readonly misses?: () => readonly Miss[]
  readonly subjects?: readonly Subject[]
}

export interface Backend {
  readonly namespace: string
  readonly name: string
  /** The Service's port, by number wherever the Service is in sight. */
  readonly port: number | string
  readonly weight: number
  /** What the proxy answers for this backend's share, if it cannot use it. */
  readonly status?: number
}

/** How a request ends. */
export interface Ending {
  readonly outcome: Outcome
  /** Set where the proxy answers by itself. */
  readonly status?: number | undefined
  readonly location?: string
  /** What the backend is sent. */
  readonly path?: string | undefined
  readonly query?: string | undefined
  readonly guards?: readonly Guard[]
  readonly backends?: readonly Backend[]
}

export interface Route extends Ending {
  readonly steps: readonly Step[]
  /** What the proxy is known to do instead, where this route is a specification's. */
  readonly departure?: Route
  /** The controls that may be on the way, beside those that are. */
  readonly possibleGuards?: FoundGuard['controls']
  /** A request need only pass one of its lists of addresses and sign-ins. */
  readonly needsOneGuard?: boolean
  /** Its backend is the controller's own for what no rule takes. */
  readonly isFallback?: boolean
}

/** What a rule is written for, and so what a request must be like to meet it. */
export interface Aim extends Partial<Pick<HttpRequest, 'method' | 'headers' | 'query'>> {
  readonly path: string
  readonly isPattern: boolean
}

/** A way into the cluster: the proxy of an IngressClass, or a Gateway. */
export interface Entry {
  /** The first is the one to show. */
  readonly names: readonly string[]
  readonly title: string
  /** The hosts that it names, wildcards included, and '' if it takes any. */
  hosts(): readonly string[]
  /** Whether one of its `hosts` stands for a request's host. */
  covers(hostname: string, host: string): boolean
  /** Those of all the rules that may answer for a host. */
  aimsAt(host: string): readonly Aim[]
  /** The workloads of the proxy, as far as they are in sight. */
  workloads(): readonly KubeObject[]
  /** What the proxy decides. Whether it can be reached, and whether a backend is up, are not its concern. */
  route(request: HttpRequest): Route
}

export function labelOf(object: KubeObject): string {
  return objectLabel({ kind: stringAt(object, 'kind'), namespace: namespaceOf(object), name: nameOf(object) })
}

/** The same route, with some steps before its own. */
export function after(steps: readonly Step[], route: Route): Route {
  return { ...route, steps: [...steps, ...route.steps] }
}

/** Without a status, no HTTP answer comes at all. */
export function failure(step: Omit<Step, 'state'>, status?: number): Route {
  return { outcome: 'error', status, steps: [{ ...step, state: 'fails' }] }
}

export function doubt(step: Omit<Step, 'state'>): Route {
  return { outcome: 'unknown', steps: [{ ...step, state: 'unknown' }] }
}

export function redirect(status: number, location: string, cause: string, subjects: readonly Subject[] = []): Route {
  const text = `${status} to ${location}, by ${cause}.`
  return { outcome: 'redirect', status, location, steps: [{ hop: 'redirect', state: 'ok', text, subjects }] }
}

/** A route whose steps say what would probably happen, but whose end cannot be told. */
export function inDoubt({ guards = [], possibleGuards = [], backends = [], steps }: Route): Route {
  return { outcome: 'unknown', guards, possibleGuards, backends, steps }
}

/** The same, where something on the way may do anything. */
export function doubted(text: string, route: Route): Route {
  return inDoubt(after([{ hop: 'rule', state: 'unknown', text }], route))
}

export function guarded(controls: readonly Control[], route: Route): Route {
  if (controls.length === 0) return route
  const text = `Behind ${controls.map(([guard, cause]) => `${GUARD_TITLES[guard]} (${cause})`).join(' and ')}.`
  const guards = [...new Set([...controls.map(([guard]) => guard), ...(route.guards ?? [])])]
  return { ...after([{ hop: 'access', state: 'ok', text }], route), guards }
}

/** A guard that may be any of several controls is only mentioned. */
export function guardedBy(found: readonly FoundGuard[], route: Route): Route {
  const controlOf = ({ cause, controls: [first, ...rest] }: FoundGuard): Control[] =>
    first === undefined || first === 'any' || rest.length > 0 ? [] : [[first, cause]]
  const behind = guarded(found.flatMap(controlOf), route)
  const vague = found.filter((one) => controlOf(one).length === 0)
  if (vague.length === 0) return behind
  const text = `What ${[...new Set(vague.map(({ cause }) => cause))].join(' and ')} refuses is not worked out.`
  const possibleGuards = [...vague.flatMap(({ controls }) => controls), ...(route.possibleGuards ?? [])]
  return { ...after([{ hop: 'access', state: 'unseen', text }], behind), possibleGuards }
}

/** The step that says why a route fails or cannot be told, or else which rule it takes. */
export function decisiveStep({ steps }: Route): Step | undefined {
  return (
    steps.find(({ state }) => state === 'fails' || state === 'unknown') ??
    steps.find(({ hop }) => hop === 'rule' || hop === 'redirect')
  )
}
