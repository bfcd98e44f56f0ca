// Ingresses as their proxies read them. The module `proxies` in policies/ says which proxy that is.
import type { FieldPath } from '../../kube/field-path.js'
import { groupBy } from '../../kube/group-by.js'
import { child, listAt, namespaceOf, numberAt, stringAt, type Json, type KubeObject } from '../../kube/object.js'
import type { WantedBackend } from '../backends.js'
import { itemsIn } from '../comma-list.js'
import { labelOf, type FoundGuard, type Miss, type Subject } from '../route.js'

export type WorkloadName = { readonly kind: string; readonly namespace: string; readonly name: string }

export type Proxy = {
  /** Equal for two descriptions of one proxy. */
  readonly id: string
  /** The classes that it serves. */
  readonly names: readonly string[]
  readonly title: string
  readonly dialect: 'nginx' | 'traefik' | 'specification'
  /** It no longer runs, and is there to be compared with. */
  readonly isFormer?: boolean
  readonly workloads: readonly WorkloadName[]
  /** Its flags, and the settings of its ConfigMap. */
  readonly settings: Readonly<Record<string, string | boolean | undefined>>
}

export type Reading = {
  /** Null if none serves the Ingress. */
  readonly proxy: Proxy | null
  /** Which of Traefik's two takes it. */
  readonly provider: '' | 'plain' | 'compatible'
  readonly guards: readonly FoundGuard[]
  /** Those that take effect, without their prefix. */
  readonly annotations: Readonly<Record<string, string | undefined>>
  /** A clause that says why the whole Ingress is left out, or ''. */
  readonly refusal: string
  /** A clause that says why every path of it answers 503, or ''. */
  readonly breakage: string
}

export interface Served extends Reading {
  readonly ingress: KubeObject
}

/** One item of a rule's `http.paths`. */
export interface IngressPath {
  readonly served: Served
  readonly host: string
  readonly path: string
  readonly type: string
  readonly exact: boolean
  readonly place: FieldPath
  readonly backend: Json | undefined
}

export function hostsOf({ ingress }: Served): string[] {
  return [...new Set(listAt(ingress, 'spec', 'rules').map((rule) => stringAt(rule, 'host')))]
}

/** The Ingresses of each host, in the order given. One with only a defaultBackend counts for the host ''. */
export function byHost(all: readonly Served[]): Map<string, Served[]> {
  const uses = all.flatMap((served) => (isCatchAll(served) ? [''] : hostsOf(served)).map((host) => ({ host, served })))
  return new Map([...groupBy(uses, ({ host }) => host)].map(([host, some]) => [host, some.map(({ served }) => served)]))
}

export function isCatchAll(served: Served): boolean {
  return hostsOf(served).length === 0 && defaultBackendOf(served) !== undefined
}

export function defaultBackendOf({ ingress }: Served): Json | undefined {
  return child(ingress.spec, 'defaultBackend')
}

export function pathsOf(served: Served): IngressPath[] {
  return hostsOf(served).flatMap((host) => pathsOn(host, served))
}

export function pathsOn(host: string, served: Served): IngressPath[] {
  return listAt(served.ingress, 'spec', 'rules').flatMap((rule, rulePosition) =>
    (stringAt(rule, 'host') === host ? listAt(rule, 'http', 'paths') : []).map((entry, position) => {
      const type = stringAt(entry, 'pathType') || 'ImplementationSpecific'
      const place = ['spec', 'rules', rulePosition, 'http', 'paths', position]
      const path = stringAt(entry, 'path') || '/'
      return { served, host, path, type, exact: type === 'Exact', place, backend: child(entry, 'backend') }
    }),
  )
}

/** Undefined for a backend that is a resource, and no Service. */
export function serviceOf({ ingress }: Served, backend: Json | undefined): WantedBackend | undefined {
  const service = child(backend, 'service')
  if (service === undefined) return undefined
  const port = numberAt(service, 'port', 'number') || stringAt(service, 'port', 'name')
  return {
    namespace: namespaceOf(ingress),
    name: stringAt(service, 'name'),
    port,
    weight: 1,
    subjects: [{ object: ingress }],
  }
}

export function pathTitle({ served, type, path }: IngressPath): string {
  return `${labelOf(served.ingress)}: ${type} ${path}`
}

export function subjectOf({ served, place }: IngressPath): Subject {
  return { object: served.ingress, path: place }
}

export function missOf(path: IngressPath, reason: string): Miss[] {
  // What is wrong with its backend does not explain why it is not taken.
  const subject = { object: path.served.ingress, path: [...path.place, 'path'] }
  return reason === '' ? [] : [{ text: `${pathTitle(path)}, because ${reason}.`, subject }]
}

/** The wildcard of an Ingress or a certificate that stands for a host: it covers exactly one label. */
export function wildcardFor(host: string): string {
  return host.replace(/^[^.]+\./, '*.')
}

/** The hostnames of Ingresses that stand for a host, the most specific first. */
export function hostnamesFor(host: string): string[] {
  return [...new Set([host, wildcardFor(host), ''])]
}

export function aliasesOf({ annotations }: Served): string[] {
  return itemsIn(annotations['server-alias'] ?? '')
}

export function coversOneLabel(hostname: string, host: string): boolean {
  return hostnamesFor(host).includes(hostname)
}

/** The Secrets that an Ingress offers for a host: that of the entry which lists it, or else all. */
export function secretsFor(host: string, { ingress }: Served): string[] {
  const entries = listAt(ingress, 'spec', 'tls')
  const listing = entries.find((entry) => listAt(entry, 'hosts').includes(host))
  return (listing === undefined ? entries : [listing]).map((entry) => stringAt(entry, 'secretName')).filter(Boolean)
}
