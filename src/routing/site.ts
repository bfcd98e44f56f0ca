// Every way into a cluster.
import { groupBy } from '../kube/group-by.js'
import { compareText } from '../kube/identity.js'
import { isForHost } from './gateway/attachment.js'
import { GatewayEntry } from './gateway/entry.js'
import { Topology } from './gateway/topology.js'
import { titleOf, workloadsNamed, type IngressRouter } from './ingress/entry.js'
import { coversOneLabel, hostsOf, type Proxy, type Served, type WorkloadName } from './ingress/served.js'
import { SpecificationRouter } from './ingress/specification.js'
import type { Inventory } from './inventory.js'
import { NginxRouter } from './nginx/router.js'
import { labelOf, type Entry, type Miss } from './route.js'

/** What the module `proxies` in policies/ says of a cluster. */
export interface Proxies {
  readonly ofClasses: readonly Proxy[]
  /** The workloads that serve all the Gateways of a controller, by its `controllerName`. */
  readonly ofGateways: Readonly<Record<string, readonly WorkloadName[]>>
  readonly ingresses: readonly Served[]
}

export class Site {
  readonly entries: readonly Entry[]
  private readonly topology: Topology
  private readonly refused: readonly Served[]

  constructor(
    readonly inventory: Inventory,
    { ofClasses, ofGateways, ingresses }: Proxies,
  ) {
    this.topology = new Topology(inventory)
    this.refused = ingresses.filter(({ refusal }) => refusal !== '')
    const uses = [
      ...ofClasses.map((proxy) => ({ proxy, served: [] })),
      ...ingresses.flatMap((one) => one.proxies.map((proxy) => ({ proxy, served: one.refusal === '' ? [one] : [] }))),
    ]
    const classEntries = [...groupBy(uses, ({ proxy }) => proxy.id).values()].map((ofProxy) => {
      const names = [...new Set(ofProxy.flatMap(({ proxy }) => proxy.names))]
      return classEntry(
        { ...ofProxy[0].proxy, names },
        ofProxy.flatMap(({ served }) => served),
        inventory,
      )
    })
    const sharedProxies = new Map(
      Object.entries(ofGateways).map(([name, some]) => [name, workloadsNamed(some, inventory)]),
    )
    const setting = { inventory, topology: this.topology, sharedProxies }
    const gatewayEntries = inventory.all('Gateway').map((gateway) => new GatewayEntry(gateway, setting))
    this.entries = [...classEntries, ...gatewayEntries].sort((a, b) => compareText(a.title, b.title))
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

function classEntry(proxy: Proxy, ingresses: readonly Served[], inventory: Inventory): Entry {
  const router: IngressRouter =
    proxy.dialect === 'nginx'
      ? new NginxRouter(proxy, ingresses, inventory)
      : new SpecificationRouter(ingresses, inventory)
  return {
    names: proxy.names,
    title: titleOf(proxy),
    hosts: () => router.hosts(),
    covers: (hostname, host) => router.covers?.(hostname, host) ?? coversOneLabel(hostname, host),
    workloads: () => workloadsNamed(proxy.workloads, inventory),
    route: (request) => router.route(request),
  }
}
