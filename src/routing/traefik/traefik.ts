// One installation of Traefik: its options, and what its entry points do before any rule is tried.
import { nameOf, namespaceOf, stringAt } from '../../kube/object.js'
import { itemsIn } from '../comma-list.js'
import type { Proxy } from '../ingress/served.js'
import type { Inventory } from '../inventory.js'
import { urlOf, USUAL_PORTS, type HttpRequest, type Scheme } from '../request.js'
import { guarded, labelOf, redirect, type Control, type Route } from '../route.js'
import { CHART_PORTS } from './chart.js'
import { crdName, Middlewares, redirectStatus, type Deliver, type MiddlewareGuards } from './middlewares.js'

const CHART_NAMES: Readonly<Record<Scheme, string>> = { http: 'web', https: 'websecure' }

export class Traefik {
  readonly middlewares: Middlewares
  /** By the name of each entry point. Empty where its options do not tell, and those of its chart are assumed. */
  readonly ports: ReadonlyMap<string, number>

  constructor(
    readonly proxy: Proxy,
    readonly inventory: Inventory,
    guards: MiddlewareGuards,
  ) {
    this.middlewares = new Middlewares(inventory, guards)
    const addresses = Object.entries(proxy.settings).flatMap(([key, value]) => {
      const [, name] = /^entrypoints\.([^.]+)\.address$/.exec(key) ?? []
      return name === undefined ? [] : [[name, portIn(String(value))] as const]
    })
    this.ports = new Map(addresses.every(([, port]) => port > 0) ? addresses : [])
  }

  /** The name is in lower case. */
  option(name: string): string {
    return String(this.proxy.settings[name] ?? '')
  }

  /** Whether a switch is on, or a trait holds that the module `proxies` in policies/ has given it. */
  has(name: string): boolean {
    return this.option(name) === 'true'
  }

  entryPointFor({ scheme, port }: HttpRequest): string {
    const at = (number: number | undefined): string | undefined =>
      [...this.ports].find(([, own]) => own === number)?.[0]
    return at(port) ?? at(CHART_PORTS.get(port)) ?? CHART_NAMES[scheme]
  }

  /** Whether the request's entry point gives TLS to the rules that do not ask for it. */
  endsTlsFor(request: HttpRequest): boolean {
    if (this.ports.size === 0) return request.scheme === 'https'
    const key = `entrypoints.${this.entryPointFor(request)}.http.tls`
    return this.option(key) !== 'false' && Object.keys(this.proxy.settings).some((one) => one.startsWith(key))
  }

  entryOption(request: HttpRequest, name: string): string {
    return this.option(`entrypoints.${this.entryPointFor(request)}.http.${name}`)
  }

  /** It comes before every rule. */
  redirectOf(request: HttpRequest): Route | undefined {
    const setting = (name: string): string => this.entryOption(request, `redirections.entrypoint.${name}`)
    if (setting('to') === '') return undefined
    const scheme = setting('scheme') === 'http' ? 'http' : 'https'
    const port = this.ports.get(setting('to')) ?? (portIn(setting('to')) || USUAL_PORTS[scheme])
    const status = redirectStatus(setting('permanent') !== 'false', request)
    return redirect(status, urlOf({ ...request, scheme, port }), `the entry point ${this.entryPointFor(request)}`)
  }

  /** The way through the entry point's Middlewares, and then a rule's own. `tlsOptions` is the rule's choice. */
  through(names: readonly string[], request: HttpRequest, deliver: Deliver, tlsOptions?: string): Route {
    const shared = itemsIn(this.entryOption(request, 'middlewares'))
    const chosen = tlsOptions ?? this.entryOption(request, 'tls.options')
    const controls = request.scheme === 'https' ? this.clientCertificateBy(chosen) : []
    return guarded(controls, this.middlewares.through([...shared, ...names], request, deliver))
  }

  private clientCertificateBy(chosen: string): Control[] {
    return this.inventory
      .all('TLSOption')
      .filter((one) =>
        (nameOf(one) === 'default' ? ['', 'default'] : [crdName(namespaceOf(one), nameOf(one))]).includes(chosen),
      )
      .filter((one) => stringAt(one, 'spec', 'clientAuth', 'clientAuthType') === 'RequireAndVerifyClientCert')
      .map((one) => ['client-certificate', labelOf(one)])
  }
}

function portIn(address: string): number {
  return Number(/:(\d+)/.exec(address)?.[1] ?? 0)
}
