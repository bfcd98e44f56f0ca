// From the backends that a rule names to the Services that a proxy sends a request to.
import { child, listAt, numberAt, stringAt, type Json, type KubeObject } from '../kube/object.js'
import type { Inventory } from './inventory.js'
import type { HttpRequest } from './request.js'
import { failure, type Backend, type Route, type Step, type Subject } from './route.js'

export interface WantedBackend extends Omit<Backend, 'status'> {
  /** Where it is written. */
  readonly subjects: readonly Subject[]
  /** Why the proxy will not use it, whether or not it exists. */
  readonly refusal?: string
}

export interface BackendRules {
  /** What the proxy answers for a backend that it cannot use. */
  readonly status: number
  readonly readsTargetPort?: boolean
}

export function servicePortOf(service: Json | undefined, port: number | string, byTarget = false): Json | undefined {
  const keys = ['port', 'name', ...(byTarget ? ['targetPort'] : [])]
  return listAt(service, 'spec', 'ports').find(
    (one) => ['', 'TCP'].includes(stringAt(one, 'protocol')) && keys.some((key) => child(one, key) === port),
  )
}

export function isExternalName(service: KubeObject | undefined): boolean {
  return stringAt(service, 'spec', 'type') === 'ExternalName'
}

/** Equal for two backends with the same Service and port. One that is no Service has ''. */
export function backendKey(backend: WantedBackend | undefined): string {
  return backend === undefined ? '' : `${backend.namespace}/${backend.name}:${backend.port}`
}

export function backendTitle({ namespace, name }: Pick<Backend, 'namespace' | 'name'>): string {
  return `Service ${namespace}/${name}`
}

/** The backend with its port as a number, and why it cannot be used, or ''. */
export function resolveBackend(
  wanted: WantedBackend,
  { status, readsTargetPort }: BackendRules,
  inventory: Inventory,
): { readonly backend: Backend; readonly fault: string } {
  const { namespace, name, weight } = wanted
  const service = inventory.get('Service', namespace, name)
  const number = numberAt(servicePortOf(service, wanted.port, readsTargetPort), 'port')
  const backend = { namespace, name, port: number ?? wanted.port, weight }
  const faulty = (fault: string): { backend: Backend; fault: string } => ({ backend: { ...backend, status }, fault })
  if (wanted.refusal !== undefined) return faulty(wanted.refusal)
  if (service === undefined && inventory.sees('Service')) return faulty(`There is no ${backendTitle(wanted)}.`)
  if (service !== undefined && number === undefined && !isExternalName(service)) {
    return faulty(`${backendTitle(wanted)} has no TCP port ${wanted.port}.`)
  }
  return { backend, fault: '' }
}

/** Each backend that cannot be used fails its own share of the requests. */
export function toBackends(
  wanted: readonly WantedBackend[],
  { path, query }: Pick<HttpRequest, 'path' | 'query'>,
  rules: BackendRules,
  inventory: Inventory,
): Route {
  const resolved = wanted
    .filter(({ weight }) => weight > 0)
    .map((one) => ({ subjects: one.subjects, ...resolveBackend(one, rules, inventory) }))
  const backends = resolved.map(({ backend }) => backend)
  if (backends.length === 0) {
    const text = wanted.length === 0 ? 'The rule has no backend.' : 'Every backend of the rule has weight 0.'
    return failure({ hop: 'service', text, subjects: wanted.flatMap(({ subjects }) => subjects) }, rules.status)
  }
  const isLost = resolved.every(({ fault }) => fault !== '')
  const steps = resolved.map(({ backend, fault, subjects }): Step => {
    const share = backends.length === 1 ? '' : `${percentOf(backend, backends)}% of requests: `
    if (fault !== '') return { hop: 'service', state: isLost ? 'fails' : 'caution', text: share + fault, subjects }
    return { hop: 'service', state: 'ok', text: `${share}${backendTitle(backend)}, port ${backend.port}.`, subjects }
  })
  return isLost
    ? { outcome: 'error', status: rules.status, backends, steps }
    : { outcome: 'backend', path, query, backends, steps }
}

export function percentOf({ weight }: Backend, all: readonly Backend[]): number {
  return Number(((100 * weight) / all.reduce((sum, one) => sum + one.weight, 0)).toPrecision(3))
}
