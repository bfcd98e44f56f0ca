// Every way into a cluster.
import { groupBy } from '../kube/group-by.js'
import { compareText } from '../kube/identity.js'
import { isForHost } from './gateway/attachment.js'
import { GatewayEntry, type GatewaySetting } from './gateway/entry.js'
import { Topology } from './gateway/topology.js'
import { aimFinder } from './ingress/aims.js'
import { titleOf, workloadsNamed, type IngressRouter } from './ingress/entry.js'
import { coversOneLabel, hostsOf, type Proxy, type Reading, type Served } from './ingress/served.js'
import { SpecificationRouter } from './ingress/specification.js'
import type { Inventory } from './inventory.js'
import { NginxRouter } from './nginx/router.js'
import { labelOf, type Entry, type Miss } from './route.js'
import { withDeparture } from './traefik/departure.js'
import type { MiddlewareGuards } from './traefik/middlewares.js'
import { TraefikRouter } from './traefik/router.js'
import { Traefik } from './traefik/traefik.js'

/** What the module `proxies` in policies/ says of a cluster. */
export interface Proxies extends Pick<GatewaySetting, 'guardsAt'> {
  readonly ofClasses: readonly Reading[]
  readonly traefiks: readonly Proxy[]
  readonly middlewareGuards: MiddlewareGuards
  readonly ingresses: readonly Served[]
}

export interface ClassEntry extends Entry {
  readonly proxy: Proxy
  readonly ingresses: readonly Served[]
}

export class Site {
  readonly entries: readonly Entry[]
  /** With those of a controller that no longer runs. */
  readonly classEntries: readonly ClassEntry[]
  private readonly topology: Topology
  private readonly refused: readonly Served[]

  constructor(
    readonly inventory: Inventory,
    { ofClasses, traefiks, middlewareGuards, ingresses, guardsAt }: Proxies,
  ) {
    this.topology = new Topology(inventory)
    this.refused = ingresses.filter(({ refusal }) => refusal !== '')
    // A class that Traefik only borrows from ingress-nginx comes last among its names.
    const uses = [
      ...ofClasses.map((reading) => ({ reading, served: [] })),
      ...ingresses.map((one) => ({ reading: one, served: [one] })),
    ]
      .flatMap(({ reading: { proxy, provider, refusal }, served }) =>
        proxy === null ? [] : { proxy, isBorrowed: provider === 'compatible', served: refusal === '' ? served : [] },
      )
      .sort((a, b) => Number(a.isBorrowed) - Number(b.isBorrowed))
    this.classEntries = [...groupBy(uses, ({ proxy }) => proxy.id).values()].map((ofProxy) => {
      const names = [...new Set(ofProxy.flatMap(({ proxy }) => proxy.names))]
      const served = ofProxy.flatMap((use) => use.served)
      return classEntry({ ...ofProxy[0].proxy, names }, served, inventory, middlewareGuards)
    })
    const proxy = traefiks.find(({ settings }) => settings.servesGateways) ?? traefiks[0]
    const traefik = proxy && new Traefik(proxy, inventory, middlewareGuards)
    const setting = { inventory, topology: this.topology, traefik, guardsAt }
    this.entries = [
      ...this.classEntries.filter((entry) => !entry.proxy.isFormer),
      ...inventory.all('Gateway').map((gateway) => new GatewayEntry(gateway, setting)),
    ].sort((a, b) => compareText(a.title, b.title))
  }

  /** The ingress-nginx that serves a class, even where it no longer runs or Traefik serves that class too. */
  originNamed(name: string): Entry | undefined {
    return this.classEntries.find(({ names, proxy }) => proxy.dialect === 'nginx' && names.includes(name))
  }

  /** The Ingresses and routes that are meant for a host, and that reach no proxy. */
  straysFor(host: string): Miss[] {
    const ingresses = this.refused
      .filter((served) => hostsOf(served).some((hostname) => coversOneLabel(hostname, host)))
      .map(({ ingress, refusal }) => ({
        text: `${labelOf(ingress)} is left out: ${refusal}.`,
        subject: { object: ingress },
      }))
    return [...ingresses, ...this.topology.orphans().filter(({ subject }) => isForHost(subject.object, host))]
  }
}

function classEntry(
  proxy: Proxy,
  ingresses: readonly Served[],
  inventory: Inventory,
  guards: MiddlewareGuards,
): ClassEntry {
  const router = routerOf(proxy, ingresses, inventory, guards)
  return {
    proxy,
    ingresses,
    names: proxy.names,
    title: titleOf(proxy),
    hosts: () => router.hosts(),
    covers: (hostname, host) => router.covers?.(hostname, host) ?? coversOneLabel(hostname, host),
    aimsAt: aimFinder(ingresses),
    workloads: () => workloadsNamed(proxy.workloads, inventory),
    route: (request) => router.route(request),
  }
}

function routerOf(
  proxy: Proxy,
  ingresses: readonly Served[],
  inventory: Inventory,
  guards: MiddlewareGuards,
): IngressRouter {
  if (proxy.dialect === 'nginx') return new NginxRouter(proxy, ingresses, inventory)
  const specification = new SpecificationRouter(ingresses, inventory)
  if (proxy.dialect === 'specification') return specification
  const traefik = new TraefikRouter(ingresses, new Traefik(proxy, inventory, guards))
  if (proxy.settings.optionsKnown || ingresses.some(({ provider }) => provider === 'compatible')) return traefik
  // Its options may make it follow the specification, so the answer of its defaults only stands beside that.
  return {
    hosts: () => specification.hosts(),
    route: (request) => withDeparture(specification.route(request), traefik.route(request)),
  }
}
