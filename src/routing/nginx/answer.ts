// What a location of ingress-nginx does with a request, in the order of nginx's phases.
import { listAt, namespaceOf, numberAt } from '../../kube/object.js'
import { resolveBackend, toBackends, type WantedBackend } from '../backends.js'
import { endpointsStep } from '../endpoints.js'
import { isCatchAll, serviceOf, type Proxy, type Served } from '../ingress/served.js'
import type { Inventory } from '../inventory.js'
import { targetOf, type HttpRequest } from '../request.js'
import { after, doubt, failure, guarded, labelOf, redirect, type Route, type Step, type Subject } from '../route.js'
import { isSparedBy, isTrue, settingOf, valueOf, isOn, ownRedirectOf } from './annotations.js'
import { splitBetween } from './canary.js'
import { clientCertificateControls, controlsOf, missingSecretOf } from './guards.js'
import type { Location } from './locations.js'
import { expanded, rewritten } from './rewrite.js'
import type { Server, Servers } from './servers.js'
import { withoutLastSlash } from '../paths.js'

export const BACKEND_RULES = { status: 503, readsTargetPort: true }

export interface Controller {
  readonly proxy: Proxy
  readonly servers: Servers
  readonly inventory: Inventory
}

/** A request at the location that takes it. `path` is as nginx matches it. */
export interface Arrival {
  readonly request: HttpRequest
  readonly path: string
  readonly server: Server
  readonly location: Location
}

export function answerOf(arrival: Arrival, controller: Controller): Route {
  const { request, path, server, location } = arrival
  const { served, target } = location
  const subjects = served === undefined ? [] : [{ object: served.ingress }]
  const lacksSecret = served?.annotations['auth-type']
    ? missingSecretOf(served, 'auth-secret', controller.inventory)
    : ''
  const breakage = served?.breakage || lacksSecret
  if (breakage) return failure({ hop: 'access', text: `The controller closes this path: ${breakage}.`, subjects }, 503)

  const ownRedirect = served && !isCatchAll(served) ? redirectOf(served, arrival, subjects) : undefined
  if (ownRedirect !== undefined) return ownRedirect
  const sent = target === '' ? request : rewritten(location, path, request)
  if (sent === undefined)
    return doubt({ hop: 'rewrite', text: `What rewrite-target ${target} gives cannot be told.`, subjects })
  if ('location' in sent) return redirect(302, sent.location, 'rewrite-target', subjects)
  if (sent.path === '')
    return failure({ hop: 'rewrite', text: `rewrite-target ${target} leaves no path.`, subjects }, 500)

  const toHttps = httpsRedirectOf(arrival, controller, subjects)
  if (toHttps !== undefined) return toHttps
  const controls = [
    ...(request.scheme === 'https' ? clientCertificateControls(server.hostWide) : []),
    ...controlsOf(location, controller.proxy),
  ]
  const text = `The backend is sent ${targetOf(sent)}, by rewrite-target ${target}.`
  const rewrite: Step[] = target === '' ? [] : [{ hop: 'rewrite', state: 'ok', text, subjects }]
  const route = guarded(controls, after(rewrite, deliver(arrival, sent, controller)))
  return served?.annotations.satisfy === 'any' ? { ...route, needsOneGuard: true } : route
}

function redirectOf(served: Served, { request, path }: Arrival, subjects: readonly Subject[]): Route | undefined {
  const own = ownRedirectOf(served)
  if (own === undefined) return undefined
  const location = expanded(own.target, request, path)
  if (location === undefined)
    return doubt({ hop: 'redirect', text: `Where ${own.name} leads cannot be told.`, subjects })
  return redirect(own.status, location, own.name, subjects)
}

function httpsRedirectOf(
  { request, location: { served, path } }: Arrival,
  { proxy, servers }: Controller,
  subjects: readonly Subject[],
): Route | undefined {
  const forwarded = isTrue(proxy.settings['use-forwarded-headers'])
    ? request.headers.get('x-forwarded-proto')
    : undefined
  const scheme = proxy.settings.takesHttpsForHttp === true ? 'http' : (forwarded ?? request.scheme)
  if (scheme !== 'http' || served === undefined || isSparedBy('no-tls-redirect-locations', proxy, path))
    return undefined
  const certifier = isTrue(valueOf(served, proxy, 'ssl-redirect', 'true'))
    ? servers.certifierOf(request.host)
    : undefined
  const isForced = isTrue(valueOf(served, proxy, 'force-ssl-redirect'))
  if (certifier === undefined && !isForced) return undefined
  const target = isOn(served, 'preserve-trailing-slash') ? targetOf(request) : withoutLastSlash(targetOf(request))
  const cause = certifier === undefined ? 'force-ssl-redirect' : `the tls of ${labelOf(certifier.ingress)}`
  return redirect(redirectCodeOf(proxy), `https://${request.host}${target}`, cause, subjects)
}

export function redirectCodeOf(proxy: Proxy): number {
  return [301, 302, 307].find((code) => String(code) === settingOf(proxy, 'http-redirect-code')) ?? 308
}

function deliver(
  { request, location }: Arrival,
  sent: Pick<HttpRequest, 'path' | 'query'>,
  controller: Controller,
): Route {
  const { proxy, servers, inventory } = controller
  const { served } = location
  const send = (backends: readonly WantedBackend[], state: Step['state'], text: string): Route =>
    after([{ hop: 'rule', state, text }], toBackends(backends, sent, BACKEND_RULES, inventory))
  const primary = served && serviceOf(served, location.backend)
  if (served === undefined || primary === undefined) {
    const [namespace = '', name = ''] = settingOf(proxy, 'default-backend-service').split('/')
    if (name === '') return { outcome: 'error', status: 404, steps: [] }
    const text = 'The default backend, which usually answers 404.'
    return { ...send([atFirstPort(namespace, name, inventory)], 'caution', text), isFallback: true }
  }

  const isUp = (wanted: WantedBackend): boolean => {
    const { backend, fault } = resolveBackend(wanted, BACKEND_RULES, inventory)
    return fault === '' && endpointsStep(backend, inventory).state !== 'fails'
  }
  const standInName = served.annotations['default-backend']
  const standIn = standInName ? atFirstPort(namespaceOf(served.ingress), standInName, inventory) : undefined
  if (standIn !== undefined && !isUp(primary) && isUp(standIn)) {
    return send([standIn], 'caution', `Service ${primary.name} has no endpoints, so default-backend stands in.`)
  }
  const canary = servers.canaryOf(primary)
  if (canary === undefined || !isUp(primary)) return toBackends([primary], sent, BACKEND_RULES, inventory)
  const title = `The canary ${labelOf(canary.served.ingress)}`
  if (!isUp(canary.backend)) return send([primary], 'caution', `${title} has no endpoints, and so gets no requests.`)
  const split = splitBetween(primary, canary, request)
  if (split === undefined)
    return doubt({ hop: 'rule', text: `${title} has a header pattern that cannot be tried here.` })
  return send(split.backends, 'ok', `${title} takes ${split.share}.`)
}

function atFirstPort(namespace: string, name: string, inventory: Inventory): WantedBackend {
  const [port] = listAt(inventory.get('Service', namespace, name), 'spec', 'ports')
  return { namespace, name, port: numberAt(port, 'port') ?? 0, weight: 1, subjects: [] }
}
