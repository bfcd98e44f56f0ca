// What a rule of Traefik's provider for ingress-nginx does with a request, in the order of its middlewares.
import { listAt, type Json } from '../../kube/object.js'
import { toBackends } from '../backends.js'
import { serviceOf, type Served } from '../ingress/served.js'
import { isOn, isTrue, ownRedirectOf } from '../nginx/annotations.js'
import { splitBetween, type Canary } from '../nginx/canary.js'
import { clientCertificateControls, controlsOf, missingSecretOf } from '../nginx/guards.js'
import { findsAsGo, replacedAsGo } from '../patterns.js'
import { originOf, targetOf, urlOf, USUAL_PORTS, type HttpRequest } from '../request.js'
import { after, doubt, doubted, failure, guarded, labelOf, redirect, type Control, type Route } from '../route.js'
import type { Traefik } from './traefik.js'

const BACKEND_RULES = { status: 503 }

export interface Target {
  readonly served: Served
  readonly path: string
  readonly backend: Json | undefined
  readonly canary: Canary | undefined
  /** The Ingresses of its host, with its own. */
  readonly neighbours: readonly Served[]
}

export function compatibleOption(traefik: Traefik, name: string): string {
  return traefik.option(`providers.kubernetesingressnginx.${name}`)
}

export function compatibleAnswer(target: Target, request: HttpRequest, traefik: Traefik): Route {
  const { served, neighbours } = target
  if (isOn(served, 'ssl-passthrough')) return deliver(target, request, traefik)
  const route = traefik.through(
    [],
    request,
    (sent) => redirectOf(served, sent) ?? guardedAnswer(target, sent, traefik),
    '',
  )
  const snippets = [
    served.annotations['configuration-snippet'],
    ...neighbours.map((one) => one.annotations['server-snippet']),
  ]
  if (!snippets.some(Boolean)) return route
  const text = 'A snippet may refuse, redirect or change the request. The other steps leave it out.'
  return doubted(text, route)
}

function redirectOf(served: Served, request: HttpRequest): Route | undefined {
  const { annotations, ingress } = served
  const hasTls = listAt(ingress, 'spec', 'tls').length > 0 && isTrue(annotations['ssl-redirect'] ?? true)
  if (request.scheme === 'http' && (hasTls || isOn(served, 'force-ssl-redirect'))) {
    const location = urlOf({ ...request, scheme: 'https', port: USUAL_PORTS.https })
    return redirect(308, location, hasTls ? `the tls of ${labelOf(ingress)}` : 'force-ssl-redirect')
  }
  const root = annotations['app-root']
  if (request.path === '/' && root?.startsWith('/')) return redirect(302, originOf(request) + root, 'app-root')
  const own = ownRedirectOf(served)
  if (own === undefined) return undefined
  const location = /\$\d/.test(own.target) ? undefined : replacedAsGo('.*', urlOf(request), own.target)
  if (location === undefined) return doubt({ hop: 'redirect', text: `Where ${own.name} leads cannot be told.` })
  return redirect(own.status, location, own.name)
}

function guardedAnswer(target: Target, request: HttpRequest, traefik: Traefik): Route {
  const { served, neighbours } = target
  // It spares no path, not even that of an ACME challenge.
  const settings = { 'global-auth-url': compatibleOption(traefik, 'globalauthurl'), 'no-auth-locations': ',' }
  const lacksSecret = missingSecretOf(served, 'auth-secret', traefik.inventory) !== ''
  // Each Ingress gets TLS options of its own, and Traefik drops those of a host that has several.
  const asksClients = request.scheme === 'https' && neighbours.length === 1
  const controls: Control[] = [
    ...(asksClients ? clientCertificateControls([served]) : []),
    ...controlsOf(target, { ...traefik.proxy, settings }).filter(([guard]) => guard !== 'basic-auth' || !lacksSecret),
  ]
  return guarded(controls, rewrittenAnswer(target, request, traefik))
}

/** It replaces only the part of the path that the rule's matches, where ingress-nginx replaces the whole. */
function rewrittenAnswer(target: Target, request: HttpRequest, traefik: Traefik): Route {
  const replacement = target.served.annotations['rewrite-target'] ?? ''
  const isUrl = /^https?:\/\//.test(replacement)
  const pattern = `(?i)${target.path}${isUrl && !target.path.includes('(') ? '.*' : ''}`
  if (['', target.path].includes(replacement) || findsAsGo(pattern, request.path) === false) {
    return deliver(target, request, traefik)
  }
  const isPlain = target.path !== '' && !replacement.includes('?')
  const path = isPlain ? replacedAsGo(pattern, request.path, replacement) : undefined
  if (path === undefined)
    return doubt({ hop: 'rewrite', text: `What rewrite-target ${replacement} gives cannot be told.` })
  const sent = { ...request, path }
  if (isUrl) return redirect(302, targetOf(sent), 'rewrite-target')
  const text = `rewrite-target ${replacement} makes the path ${path || 'empty'}.`
  if (path === '') return failure({ hop: 'rewrite', text }, 500)
  if (path.includes('//') && traefik.has('refusesOddRewrites')) return failure({ hop: 'rewrite', text }, 400)
  return after([{ hop: 'rewrite', state: 'ok', text }], deliver(target, sent, traefik))
}

function deliver({ served, backend, canary }: Target, request: HttpRequest, { inventory }: Traefik): Route {
  const main = serviceOf(served, backend)
  if (main === undefined) return failure({ hop: 'service', text: 'Traefik serves no resource backend.' }, 404)
  const backends = canary === undefined ? [main] : splitBetween(main, canary, request)?.backends
  if (backends === undefined)
    return doubt({ hop: 'rule', text: 'A canary has a header pattern that cannot be tried here.' })
  return toBackends(backends, request, BACKEND_RULES, inventory)
}
