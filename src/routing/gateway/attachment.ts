// Which listeners of a Gateway or a ListenerSet take a route, and which ListenerSets a Gateway takes.
import {
  child,
  listAt,
  NAME_LABEL,
  namespaceOf,
  numberAt,
  objectAt,
  stringAt,
  stringsAt,
  type Json,
  type JsonObject,
  type KubeObject,
} from '../../kube/object.js'
import { matchesSelector } from '../../kube/selector.js'
import { covers, intersection } from './hostnames.js'
import { admitsKind, hostnameOf, portOf } from './listeners.js'

/** In the order in which they are tested, which blames the listener that was most likely meant. */
export type Obstacle = 'section' | 'port' | 'kind' | 'hostname' | 'namespace'

export type Attachment = {
  readonly obstacle: Obstacle | ''
  /** Those that take the route. With an obstacle, those that passed every test before it. */
  readonly listeners: readonly Json[]
}

/** A route, with the listeners that take it. */
export type Attached = { readonly route: KubeObject; readonly listeners: readonly Json[] }

/** `labels` are those of the route's namespace. Without them, a selector that needs them is taken to admit it. */
export function attach(route: KubeObject, reference: Json, parent: KubeObject, labels?: JsonObject): Attachment {
  const section = stringAt(reference, 'sectionName')
  const port = numberAt(reference, 'port')
  const tests: readonly [Obstacle, (listener: Json) => boolean][] = [
    ['section', (listener) => section === '' || section === child(listener, 'name')],
    ['port', (listener) => port === undefined || port === portOf(listener)],
    ['kind', (listener) => admitsKind(listener, stringAt(route, 'kind'))],
    ['hostname', (listener) => hostnamesOn(route, listener).length > 0],
    ['namespace', (listener) => admitsRoute(listener, parent, route, labels) !== false],
  ]
  let listeners = listAt(parent, 'spec', 'listeners')
  for (const [obstacle, passes] of tests) {
    const remaining = listeners.filter(passes)
    if (remaining.length === 0) return { obstacle, listeners }
    listeners = remaining
  }
  return { obstacle: '', listeners }
}

/** The hostnames for which a listener would use a route. */
export function hostnamesOn(route: KubeObject, listener: Json): string[] {
  return hostnamesOf(route).flatMap((name) => intersection(name, hostnameOf(listener)) ?? [])
}

export function isForHost(route: KubeObject, host: string): boolean {
  return hostnamesOf(route).some((hostname) => covers(hostname, host))
}

function hostnamesOf(route: KubeObject): string[] {
  const named = stringsAt(route, 'spec', 'hostnames')
  return named.length === 0 ? [''] : named
}

/** Undefined where that takes the labels of the route's namespace, and they are not given. */
export function admitsRoute(
  listener: Json,
  parent: KubeObject,
  route: KubeObject,
  labels?: JsonObject,
): boolean | undefined {
  return admits({ from: 'Same', ...objectAt(listener, 'allowedRoutes', 'namespaces') }, parent, route, labels)
}

export function admitsListenerSet(gateway: KubeObject, set: KubeObject, labels?: JsonObject): boolean | undefined {
  return admits(objectAt(gateway, 'spec', 'allowedListeners', 'namespaces'), gateway, set, labels)
}

function admits(rule: JsonObject, owner: KubeObject, guest: KubeObject, labels?: JsonObject): boolean | undefined {
  const namespace = namespaceOf(guest)
  if (rule.from !== 'Selector') return rule.from === 'All' || (rule.from === 'Same' && namespace === namespaceOf(owner))
  const selector = rule.selector ?? null
  const keys = [
    ...Object.keys(objectAt(selector, 'matchLabels')),
    ...listAt(selector, 'matchExpressions').map((requirement) => stringAt(requirement, 'key')),
  ]
  if (labels === undefined && keys.some((key) => key !== NAME_LABEL)) return undefined
  return matchesSelector(selector, { ...labels, [NAME_LABEL]: namespace })
}
