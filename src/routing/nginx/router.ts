// ingress-nginx, by the source of release 1.15.
import { child } from '../../kube/object.js'
import { toBackends } from '../backends.js'
import { certificateStep } from '../ingress/certificate.js'
import type { IngressRouter } from '../ingress/entry.js'
import { coversOneLabel, missOf, pathTitle, serviceOf, subjectOf, type Proxy, type Served } from '../ingress/served.js'
import type { Inventory } from '../inventory.js'
import { originOf, targetOf, type HttpRequest } from '../request.js'
import {
  after,
  doubt,
  doubted,
  failure,
  inDoubt,
  labelOf,
  redirect,
  type Miss,
  type Route,
  type Step,
  type Subject,
} from '../route.js'
import { isOn, settingOf } from './annotations.js'
import { answerOf, BACKEND_RULES, redirectCodeOf, type Arrival, type Controller } from './answer.js'
import { missingSecretOf } from './guards.js'
import { chooseLocation, matches, normalised, type Location } from './locations.js'
import { isAliasOf, Servers, type Server } from './servers.js'
import { nearMiss, NO_MATCH, plainStartOf, withoutLastSlash } from '../paths.js'

export class NginxRouter implements IngressRouter {
  private readonly controller: Controller

  constructor(proxy: Proxy, ingresses: readonly Served[], inventory: Inventory) {
    this.controller = { proxy, inventory, servers: new Servers(ingresses) }
  }

  hosts(): string[] {
    return this.controller.servers.hosts()
  }

  covers(hostname: string, host: string): boolean {
    return (
      coversOneLabel(hostname, host) ||
      (isAliasOf(hostname, host) && this.controller.servers.serverFor(host).host !== '')
    )
  }

  route(request: HttpRequest): Route {
    const { proxy, servers } = this.controller
    const twin = servers.wwwTwinOf(request.host)
    const handshake = request.scheme === 'https' ? [this.certificateFor(request.host, twin)] : []
    if (twin !== undefined) {
      const location = originOf({ ...request, host: twin }) + withoutLastSlash(targetOf(request))
      return after(handshake, redirect(redirectCodeOf(proxy), location, 'from-to-www-redirect'))
    }
    const server = servers.serverFor(request.host)
    const arrival = serverStep(server, request.host)
    const passedOn = request.scheme === 'https' ? this.passedOn(server, request) : undefined
    if (passedOn !== undefined) return after([arrival], passedOn)
    return after(
      [arrival, ...handshake],
      withSnippets(this.routeIn(server, request), server.hostWide, 'server-snippet', proxy),
    )
  }

  /** A host that redirects to its twin has that one's certificate. */
  private certificateFor(host: string, twin = host): Step {
    const { proxy, servers, inventory } = this.controller
    if (proxy.settings.endsTlsInFront === true)
      return { hop: 'certificate', state: 'ok', text: 'The load balancer ends TLS with its own.' }
    const offers = [servers.certifierOf(twin)].filter((served) => served !== undefined)
    return certificateStep(host, offers, inventory, settingOf(proxy, 'default-ssl-certificate'))
  }

  private passedOn({ hostWide, locations }: Server, request: HttpRequest): Route | undefined {
    const { proxy, inventory } = this.controller
    const isEnabled = proxy.settings['enable-ssl-passthrough']
    if (isEnabled === false || !hostWide.some((one) => isOn(one, 'ssl-passthrough'))) return undefined
    const root = locations.all.find(({ path }) => path === '/')
    const backend = root?.served && serviceOf(root.served, root.backend)
    if (backend === undefined) return undefined
    const text =
      'ssl-passthrough hands the connection to the backend of /, whatever the path and the other annotations.'
    const route = toBackends([backend], request, BACKEND_RULES, inventory)
    if (isEnabled === true) return after([{ hop: 'certificate', state: 'ok', text }], route)
    const unsure = `${text} That takes a flag of the controller, which is not in sight.`
    return inDoubt(after([{ hop: 'certificate', state: 'unknown', text: unsure }], route))
  }

  private routeIn(server: Server, request: HttpRequest): Route {
    const { ingresses, locations, hostWide, appRoot } = server
    const subjectsOf = (some: readonly Served[]): Subject[] => some.map(({ ingress }) => ({ object: ingress }))
    if (locations.problem !== '') {
      const text = `nginx refuses this server, since ${locations.problem}. It keeps the last configuration that it took.`
      return doubt({ hop: 'rule', text, subjects: subjectsOf(ingresses) })
    }
    const lacksCa = hostWide
      .map((one) => missingSecretOf(one, 'auth-tls-secret', this.controller.inventory))
      .find(Boolean)
    if (lacksCa)
      return failure(
        { hop: 'access', text: `The controller closes this host: ${lacksCa}.`, subjects: subjectsOf(hostWide) },
        403,
      )

    const path = normalised(request.path)
    const chosen = path === undefined ? undefined : chooseLocation(locations, path)
    if (path === undefined || chosen === undefined)
      return failure({ hop: 'rule', text: 'nginx refuses such a path.' }, 400)
    if (path === '/' && appRoot !== undefined) return redirect(302, originOf(request) + appRoot, 'app-root')

    const arrival = { request, path, server, location: chosen.location }
    const step = ruleStep(arrival, this.controller.servers)
    if (chosen.addsSlash) {
      const location = originOf(request) + targetOf({ path: `${path}/`, query: request.query })
      return after([step], redirect(301, location, "nginx's habit of adding the slash that a path ends in"))
    }
    const answer = answerOf(arrival, this.controller)
    const isUnclaimed = child(chosen.location.backend, 'service') === undefined
    const state = isUnclaimed ? (answer.status === 404 ? 'fails' : 'caution') : step.state
    const route = after([{ ...step, state }], answer)
    const owners = [chosen.location.served].filter((served) => served !== undefined)
    const { proxy } = this.controller
    return withSnippets(step.state === 'unknown' ? inDoubt(route) : route, owners, 'configuration-snippet', proxy)
  }
}

function serverStep({ host, locations: { regexCause } }: Server, requested: string): Step {
  const name = host === '' ? `No Ingress has ${requested}, so the default server takes it.` : `The server of ${host}.`
  const mode =
    regexCause && ` ${labelOf(regexCause.ingress)} makes each of its paths a regular expression that ignores case.`
  return { hop: 'server', state: 'ok', text: name + (mode ?? '') }
}

function ruleStep({ request, path, server: { host, locations }, location }: Arrival, servers: Servers): Step {
  const { rule, served, backend } = location
  const reasonOf = (other: Location): string => {
    if (matches(locations, other, path) !== true) {
      const near = locations.regexCause ? '' : nearMiss(other.rule?.path ?? '', path, other.rule?.exact === true)
      return near || (backend === undefined ? NO_MATCH : '')
    }
    if (locations.regexCause) return 'nginx tries the longer path text first'
    return `the winner ${rule?.exact ? 'is Exact' : 'has a longer path'}`
  }
  const misses = (): Miss[] => {
    const reasons = new Map(
      locations.all.map((other) => [other.rule, reasonOf(other)] as const).filter(([, text]) => text),
    )
    const idle = [...servers.idleCanaries].filter(([one]) => [host, request.host].includes(one.host))
    return [
      ...idle
        .filter(([one]) => path.startsWith(plainStartOf(one.path)))
        .flatMap(([one, reason]) => missOf(one, reason)),
      ...locations.dropped
        .filter((other) => other.path === rule?.path)
        .flatMap((other) => missOf(other, 'the older of two equal paths wins')),
      ...[...reasons].flatMap(([other, reason]) =>
        other === undefined || other === rule ? [] : missOf(other, reason),
      ),
    ]
  }
  if (rule === undefined) {
    const text = served && backend ? `The defaultBackend of ${labelOf(served.ingress)}.` : 'No rule takes the request.'
    return { hop: 'rule', state: 'ok', text, misses }
  }
  const isUnsure = matches(locations, location, path) === undefined
  const text = `${pathTitle(rule)}.${isUnsure ? ' Whether this pattern matches cannot be told here.' : ''}`
  return { hop: 'rule', state: isUnsure ? 'unknown' : 'ok', text, misses, subjects: [subjectOf(rule)] }
}

/** A snippet may do anything. The ConfigMap's for locations is called location-snippet. */
function withSnippets(route: Route, owners: readonly Served[], annotation: string, proxy: Proxy): Route {
  const setting = annotation.replace('configuration', 'location')
  const snippets = [
    ...owners
      .filter(({ annotations }) => annotations[annotation])
      .map(({ ingress }) => `${annotation} of ${labelOf(ingress)}`),
    ...(settingOf(proxy, setting) === '' ? [] : [`${setting} of the controller's ConfigMap`]),
  ]
  if (snippets.length === 0) return route
  const text = `The ${snippets[0] ?? ''} may refuse, redirect or change the request. The other steps leave it out.`
  return doubted(text, route)
}
