// The servers that ingress-nginx writes: one for each host, whatever the namespaces of its Ingresses.
import { compareText } from '../../kube/identity.js'
import { idOf, listAt } from '../../kube/object.js'
import { compareAges } from '../age.js'
import { backendKey, type WantedBackend } from '../backends.js'
import {
  aliasesOf,
  byHost,
  defaultBackendOf,
  pathsOf,
  serviceOf,
  wildcardFor,
  type IngressPath,
  type Served,
} from '../ingress/served.js'
import { matchPattern } from '../patterns.js'
import { remembered } from '../../kube/remembered.js'
import { isOn, wwwTwinOf } from './annotations.js'
import type { Canary } from './canary.js'
import { locationsOf, type Locations } from './locations.js'
import { locationKey } from './paths.js'

export interface Server {
  /** '' for the one that takes every other host. */
  readonly host: string
  /** Oldest first, without canaries. */
  readonly ingresses: readonly Served[]
  readonly locations: Locations
  /** Those of its Ingresses with an annotation that holds for the whole host. */
  readonly hostWide: readonly Served[]
  /** Any tls entry gives all the hosts of its Ingress a certificate, if only the default one. */
  readonly certifier: Served | undefined
  readonly appRoot: string | undefined
}

const HOST_WIDE = ['auth-tls-secret', 'server-snippet', 'ssl-passthrough']

export class Servers {
  private readonly ingressesByHost: ReadonlyMap<string, readonly Served[]>
  /** From another name to the host that it stands for. */
  private readonly aliases = new Map<string, string>()
  private readonly wwwTwins = new Map<string, string>()
  private readonly canaries = new Map<string, Canary>()
  /** The paths of canaries that take no requests, each with the reason. */
  readonly idleCanaries = new Map<IngressPath, string>()

  constructor(ingresses: readonly Served[]) {
    const oldestFirst = ingresses.toSorted(
      (a, b) => compareAges(a.ingress, b.ingress) || compareText(idOf(b.ingress), idOf(a.ingress)),
    )
    this.ingressesByHost = byHost(oldestFirst.filter((served) => !isOn(served, 'canary')))
    for (const [host, some] of this.ingressesByHost) this.addOtherNames(host, some)
    for (const served of oldestFirst) if (isOn(served, 'canary')) this.addCanary(served)
  }

  hosts(): string[] {
    return [...this.ingressesByHost.keys(), ...this.aliases.keys(), ...this.wwwTwins.keys()]
  }

  /** The host to which from-to-www-redirect sends a request. */
  wwwTwinOf(host: string): string | undefined {
    return this.wwwTwins.get(host)
  }

  /** A request never falls through from one server to another. */
  serverFor(host: string): Server {
    if (this.ingressesByHost.has(host)) return this.serverOf(host)
    const alias = this.aliases.get(host) ?? [...this.aliases].find(([name]) => isAliasOf(name, host))?.[1]
    const wildcard = /^[\w-]+\./.test(host) && this.ingressesByHost.has(wildcardFor(host)) ? wildcardFor(host) : ''
    return this.serverOf(alias ?? wildcard)
  }

  certifierOf(host: string): Served | undefined {
    return this.serverOf(this.aliases.get(host) ?? host).certifier ?? this.serverOf(wildcardFor(host)).certifier
  }

  /** A canary belongs to a backend, and so to every location that has it. */
  canaryOf(backend: WantedBackend): Canary | undefined {
    return this.canaries.get(backendKey(backend))
  }

  private readonly serverOf = remembered((host: string): Server => {
    const ingresses = this.ingressesByHost.get(host) ?? []
    const locations = locationsOf(host, ingresses)
    return {
      host,
      ingresses,
      locations,
      hostWide: ingresses.filter(({ annotations }) => HOST_WIDE.some((name) => annotations[name])),
      certifier: ingresses.find(({ ingress }) => listAt(ingress, 'spec', 'tls').length > 0),
      appRoot: locations.all.map(({ served }) => served?.annotations['app-root']).find((root) => root?.startsWith('/')),
    }
  })

  private addOtherNames(host: string, ingresses: readonly Served[]): void {
    const isFree = (name: string): boolean => name !== '' && !this.ingressesByHost.has(name) && !this.aliases.has(name)
    const aliases = ingresses.map(aliasesOf).find(({ length }) => length > 0) ?? []
    for (const alias of aliases) if (isFree(alias)) this.aliases.set(alias, host)
    const twin = wwwTwinOf(host)
    if (host !== '' && isFree(twin) && ingresses.some((served) => isOn(served, 'from-to-www-redirect'))) {
      this.wwwTwins.set(twin, host)
    }
  }

  private addCanary(served: Served): void {
    const catchAll = { host: '', path: '/', exact: false, backend: defaultBackendOf(served) }
    for (const path of [...pathsOf(served), catchAll]) {
      const backend = serviceOf(served, path.backend)
      if (backend === undefined) continue
      const twin = this.serverOf(path.host).locations.all.find(
        (one) => locationKey(one.rule ?? one) === locationKey(path),
      )
      const primary = twin?.served && serviceOf(twin.served, twin.backend)
      const holder = primary && this.canaryOf(primary)
      if (primary !== undefined && backendKey(primary) !== backendKey(backend) && holder === undefined) {
        this.canaries.set(backendKey(primary), { served, backend })
      } else if ('place' in path && holder?.served !== served) {
        const reason =
          primary === undefined ? 'no other Ingress has that path' : 'an older one has that backend or that path'
        this.idleCanaries.set(path, `it is a canary, and ${reason}`)
      }
    }
  }
}

/** An alias is one of nginx's own server names, whose wildcard covers any depth. */
export function isAliasOf(alias: string, host: string): boolean {
  if (alias.startsWith('~')) return Boolean(matchPattern(alias.slice(1), host))
  return alias.startsWith('*.') && host.endsWith(alias.slice(1))
}
