// A Gateway, as its specification has it take a request.
import { groupBy } from '../../kube/group-by.js'
import {
  child,
  idOf,
  listAt,
  nameOf,
  namespaceOf,
  stringAt,
  stringsAt,
  type Json,
  type KubeObject,
} from '../../kube/object.js'
import { workloadsNamed } from '../ingress/entry.js'
import type { Inventory } from '../inventory.js'
import { conditionOf } from '../pods.js'
import { remembered } from '../../kube/remembered.js'
import { USUAL_PORTS, type HttpRequest } from '../request.js'
import { after, doubt, failure, guarded, guardedBy, inDoubt, labelOf } from '../route.js'
import type { Aim, Entry, FoundGuard, Miss, Route, Step, Subject } from '../route.js'
import { CHART_PORTS } from '../traefik/chart.js'
import { withDeparture } from '../traefik/departure.js'
import type { Traefik } from '../traefik/traefik.js'
import { answerOf } from './answer.js'
import { admitsRoute, hostnamesOn, isForHost, type Attached } from './attachment.js'
import { choose, ruleTitle, subjectOf, type Offer } from './choice.js'
import { certificateStep, clientCertificateControls } from './handshake.js'
import { covers, hostnamesCovering } from './hostnames.js'
import { conflictBetween, hostnameOf, listenersFor, portOf, protocolOf, speaks } from './listeners.js'
import { aimOf, candidatesFor, matchesOf, type RuleMatch } from './matches.js'
import { portsBehind, workloadsMadeFor } from './proxy.js'
import type { Topology, Wiring } from './topology.js'
import { frontOf, routeOfTraefik, TRAEFIK } from './traefik.js'
import { someNames } from '../../kube/object-name.js'

/** A rule of a route, as one listener of a Gateway or a ListenerSet serves it. */
export type RulePlace = {
  readonly route: KubeObject
  readonly rule: Json
  readonly parent: KubeObject
  readonly listener: Json
}

export interface GatewaySetting {
  readonly inventory: Inventory
  readonly topology: Topology
  /** The one that serves the Gateways of Traefik's class. */
  readonly traefik: Traefik | undefined
  readonly guardsAt: (place: RulePlace) => readonly FoundGuard[]
}

export class GatewayEntry implements Entry {
  readonly names: readonly string[]
  readonly title: string
  readonly covers = covers
  private readonly wiring: Wiring
  private readonly traefik: Traefik | undefined
  private readonly routesByHostname: ReadonlyMap<string, readonly { readonly attached: Attached }[]>

  constructor(
    private readonly gateway: KubeObject,
    private readonly setting: GatewaySetting,
  ) {
    this.names = [idOf(gateway)]
    this.title = labelOf(gateway)
    this.wiring = setting.topology.wiringOf(gateway)
    this.traefik = stringAt(this.class, 'spec', 'controllerName') === TRAEFIK ? setting.traefik : undefined
    const uses = this.wiring.routes.flatMap((attached) =>
      attached.listeners.flatMap((one) => hostnamesOn(attached.route, one)).map((hostname) => ({ hostname, attached })),
    )
    this.routesByHostname = groupBy(uses, ({ hostname }) => hostname)
  }

  private get class(): KubeObject | undefined {
    return this.setting.inventory.get('GatewayClass', '', stringAt(this.gateway, 'spec', 'gatewayClassName'))
  }

  hosts(): string[] {
    const { owners, refusedRoutes, refusedListeners } = this.wiring
    const named = [
      ...[...owners.keys()].map(hostnameOf),
      ...refusedListeners.map(({ hostname }) => hostname),
      ...refusedRoutes.flatMap(({ subject }) => stringsAt(subject.object, 'spec', 'hostnames')),
    ]
    return [...new Set([...this.routesByHostname.keys(), ...named.filter(Boolean)])]
  }

  aimsAt(host: string): Aim[] {
    return this.routesFor(host).flatMap(({ route }) => matchesOf(route).map(aimOf))
  }

  workloads(): readonly KubeObject[] {
    const { inventory } = this.setting
    return this.traefik
      ? workloadsNamed(this.traefik.proxy.workloads, inventory)
      : workloadsMadeFor(this.gateway, inventory)
  }

  route(request: HttpRequest): Route {
    const { gateway, setting } = this
    if (this.class === undefined && setting.inventory.sees('GatewayClass')) {
      const text = `There is no GatewayClass ${stringAt(gateway, 'spec', 'gatewayClassName')}, so nothing listens.`
      return failure({ hop: 'listener', text, subjects: [{ object: gateway, path: ['spec', 'gatewayClassName'] }] })
    }
    const listeners = [...this.wiring.owners.keys()]
    const port = this.listenerPortOf(request.port)
    const fitting = listenersFor(request, port, listeners)
    const [listener] = fitting
    const front =
      this.traefik && frontOf(this.traefik, request, listener === undefined ? undefined : { object: gateway, port })
    if (front !== undefined) return front
    if (listener === undefined) return this.unheard(request, port)

    const subject = this.subjectOf(listener)
    const title = `Listener ${listenerTitle(listener)} of ${labelOf(subject.object)}`
    const rival = listeners.find((other) => other !== listener && conflictBetween(listener, other) !== '')
    if (rival !== undefined) {
      const step = {
        hop: 'listener',
        text: `${title} conflicts with ${listenerTitle(rival)}.`,
        subjects: [{ object: gateway }],
      } as const
      return protocolOf(rival) === 'TCP' ? failure(step) : doubt(step)
    }
    const steps = [this.listenerStep(title, subject, request)]
    if (request.scheme === 'https') steps.push(certificateStep(listener, subject, request.host, setting.inventory))
    const isClosed = steps.some(({ state }) => state === 'fails')
    const route: Route = isClosed
      ? { outcome: 'error', steps }
      : after(steps, this.routeOn(listener, subject.object, request))
    return this.traefik ? this.besideTraefik(route, request, fitting) : route
  }

  private besideTraefik(route: Route, request: HttpRequest, fitting: readonly Json[]): Route {
    const { inventory } = this.setting
    const routes = this.routesFor(request.host)
    if (routes.some(({ route: { kind } }) => kind !== 'HTTPRoute') || fitting.some((one) => protocolOf(one) === 'TLS'))
      return route
    const isServed = (listener: Json): boolean =>
      this.wiring.owners.get(listener) === this.gateway &&
      (request.scheme === 'http' ||
        certificateStep(listener, this.subjectOf(listener), request.host, inventory).state !== 'fails')
    const offers = fitting.filter(isServed).map((listener) => this.offerOf(listener)(request.host))
    const answer = (match: RuleMatch, listener: Json): Route => this.answerTo(request, match, listener)
    return withDeparture(route, routeOfTraefik(request, offers, answer, inventory))
  }

  private answerTo(request: HttpRequest, match: RuleMatch, listener: Json): Route {
    // Traefik does not read tls.frontend.
    const controls = this.traefik ? [] : clientCertificateControls(this.gateway, listener)
    const answer = answerOf(match, request, this.setting.inventory, this.traefik)
    return guarded(controls, guardedBy(this.guardsOf(listener)(match.route)(match.rule), answer))
  }

  private readonly guardsOf = remembered((listener: Json) => {
    const parent = this.subjectOf(listener).object
    return remembered((route: KubeObject) =>
      remembered((rule: Json) => this.setting.guardsAt({ route, rule, parent, listener })),
    )
  })

  private readonly routesFor = remembered((host: string): Attached[] => {
    const uses = hostnamesCovering(host).flatMap((hostname) => this.routesByHostname.get(hostname) ?? [])
    return [...new Set(uses.map(({ attached }) => attached))]
  })

  private readonly offerOf = remembered((listener: Json) =>
    remembered((host: string): Offer => {
      const routes = this.routesFor(host)
      return { listener, routes, candidates: candidatesFor(host, listener, routes) }
    }),
  )

  /** A listener's port may be that of the pods, to which a Service leads the request's. */
  private readonly listenerPortOf = remembered((port: number): number => {
    const isOpen = (number: number): boolean => [...this.wiring.owners.keys()].some((one) => portOf(one) === number)
    if (isOpen(port)) return port
    const behind = portsBehind(port, this.workloads(), this.setting.inventory)
    const assumed = this.traefik && behind.length === 0 ? [CHART_PORTS.get(port) ?? port] : []
    return [...behind, ...assumed].find(isOpen) ?? port
  })

  private unheard(request: HttpRequest, port: number): Route {
    const listeners = [...this.wiring.owners.keys()]
    const atPort = listeners.filter((one) => portOf(one) === port)
    const offered = someNames(listeners.map(listenerTitle))
    const step = { hop: 'listener', misses: (): Miss[] => this.refusalsFor(request) } as const
    if (atPort.some((one) => speaks(one, request))) {
      return failure(
        { ...step, text: `No listener at port ${request.port} is for ${request.host}. It has ${offered}.` },
        404,
      )
    }
    if (atPort.some((one) => protocolOf(one) === 'TCP')) {
      return doubt({ hop: 'listener', text: `Port ${request.port} carries plain TCP, whose routes are not traced.` })
    }
    if (request.scheme === 'https' && port === USUAL_PORTS.https && atPort.some((one) => protocolOf(one) === 'HTTP')) {
      return doubt({ hop: 'listener', text: 'Port 443 speaks plain HTTP, so a balancer in front must end TLS.' })
    }
    const text = `No listener speaks ${request.scheme.toUpperCase()} at port ${request.port}. It has ${offered}.`
    return failure({ ...step, text, subjects: [{ object: this.gateway, path: ['spec', 'listeners'] }] })
  }

  private listenerStep(title: string, subject: Subject, { host }: HttpRequest): Step {
    const addresses = listAt(this.gateway, 'status', 'addresses').map((one) => stringAt(one, 'value'))
    const programmed = conditionOf(this.gateway, 'Programmed')
    const isDoubted = programmed.status !== undefined && programmed.status !== 'True'
    const report = isDoubted
      ? ` The Gateway is not Programmed: ${stringAt(programmed, 'message') || stringAt(programmed, 'reason')}`
      : ''
    return {
      hop: 'listener',
      state: isDoubted ? 'caution' : 'ok',
      text: `${title}${addresses.length > 0 ? `, at ${addresses.join(', ')}` : ''}.${report}`,
      subjects: [isDoubted ? { object: this.gateway } : subject],
      misses: () => this.wiring.refusedListeners.filter(({ hostname }) => covers(hostname, host)),
    }
  }

  private routeOn(listener: Json, owner: KubeObject, request: HttpRequest): Route {
    const { topology } = this.setting
    const choice = choose(request, this.offerOf(listener)(request.host), this.traefik !== undefined)
    const { winner } = choice
    const misses = (): Miss[] => [...this.refusedRoutesFor(request), ...choice.misses()]
    if (winner === undefined) {
      const step = { hop: 'rule', text: 'No rule takes the request.', misses } as const
      return failure(step, protocolOf(listener) === 'TLS' ? undefined : 404)
    }

    const isAdmitted = admitsRoute(listener, owner, winner.route, topology.labelsOf(winner.route))
    const unseen = `Whether the listener admits it depends on the labels of namespace ${namespaceOf(winner.route)}, which is not in sight.`
    const doubts = [choice.doubt, isAdmitted === undefined ? unseen : ''].filter(Boolean)
    const complaints = complaintsAbout(winner.route, this.gateway)
    const state = doubts.length > 0 ? 'unknown' : complaints.length > 0 ? 'caution' : 'ok'
    const text = [`${ruleTitle(winner)}.`, ...doubts, ...complaints].join(' ')
    const answer = after(
      [{ hop: 'rule', state, text, misses, subjects: [subjectOf(winner)] }],
      this.answerTo(request, winner, listener),
    )
    return doubts.length > 0 ? inDoubt(answer) : answer
  }

  private refusalsFor(request: HttpRequest): Miss[] {
    const listeners = this.wiring.refusedListeners.filter(({ hostname }) => covers(hostname, request.host))
    return [...listeners, ...this.refusedRoutesFor(request)]
  }

  private refusedRoutesFor({ host }: HttpRequest): Miss[] {
    return this.wiring.refusedRoutes.filter(({ subject }) => isForHost(subject.object, host))
  }

  private subjectOf(listener: Json): Subject {
    const object = this.wiring.owners.get(listener) ?? this.gateway
    return { object, path: ['spec', 'listeners', listAt(object, 'spec', 'listeners').indexOf(listener)] }
  }
}

function listenerTitle(listener: Json): string {
  const hostname = hostnameOf(listener)
  return `${stringAt(listener, 'name')} (${protocolOf(listener)} ${portOf(listener)}${hostname && `, ${hostname}`})`
}

/** What a stored route's status holds against it at a Gateway, which may be more than the specification does. */
function complaintsAbout(route: KubeObject, gateway: KubeObject): string[] {
  return listAt(route, 'status', 'parents')
    .filter((parent) => stringAt(parent, 'parentRef', 'name') === nameOf(gateway))
    .flatMap((parent) => listAt(parent, 'conditions'))
    .filter((condition) => child(condition, 'type') === 'Accepted' && child(condition, 'status') === 'False')
    .map((condition) => `Its status says Accepted=False, ${stringAt(condition, 'reason')}.`)
}
