// Traefik's provider kubernetesIngress, which reads only Traefik's own annotations.
import { stringAt, type Json } from '../../kube/object.js'
import { isExternalName, resolveBackend, toBackends } from '../backends.js'
import { itemsIn } from '../comma-list.js'
import { defaultBackendOf, isCatchAll, pathsOf, serviceOf, type IngressPath, type Served } from '../ingress/served.js'
import type { HttpRequest } from '../request.js'
import {
  ANY_PATH,
  below,
  exactly,
  LOWEST_PRIORITY,
  matching,
  priorityOf,
  startingWith,
  type Matcher,
  type Rule,
} from './rules.js'
import type { Traefik } from './traefik.js'

const PREFIX = 'traefik.ingress.kubernetes.io/router.'
const BACKEND_RULES = { status: 404 }
// Between equal rules, it comes before the provider for ingress-nginx.
const PRECEDENCE = 0.5

export function routerSetting({ ingress }: Served, name: string): string {
  return stringAt(ingress, 'metadata', 'annotations', PREFIX + name)
}

export function plainRules(served: Served, traefik: Traefik): Rule[] {
  if (isCatchAll(served)) {
    const parts = behaviourOf(served, defaultBackendOf(served), traefik)
    return [{ served, hosts: [''], matcher: ANY_PATH, priority: LOWEST_PRIORITY, ...parts }]
  }
  return pathsOf(served).map((path) => {
    const [hosts, matcher] = [[path.host], matcherOf(path, traefik)]
    const priority = Number(routerSetting(served, 'priority')) || priorityOf(hosts, matcher, traefik.has('isEarly'))
    return {
      served,
      path,
      hosts,
      matcher,
      priority: priority + PRECEDENCE,
      ...behaviourOf(served, path.backend, traefik),
    }
  })
}

function matcherOf({ served, path, type, exact }: IngressPath, traefik: Traefik): Matcher {
  const chosen = type === 'ImplementationSpecific' ? routerSetting(served, 'pathmatcher') : ''
  if (exact || chosen === 'Path') return exactly(path)
  if (chosen === 'PathRegexp') return matching(path)
  return traefik.has('providers.kubernetesingress.strictprefixmatching') ? below(path) : startingWith(path)
}

function behaviourOf(served: Served, backend: Json | undefined, traefik: Traefik): Pick<Rule, 'absence' | 'answer'> {
  const { inventory } = traefik
  const wanted = [serviceOf(served, backend)].filter((one) => one !== undefined)
  const middlewares = itemsIn(routerSetting(served, 'middlewares'))
  const entryPoints = itemsIn(routerSetting(served, 'entrypoints').toLowerCase())
  const asksForTls = ['tls', 'tls.options', 'tls.certresolver'].some(
    (name) => !['', 'false'].includes(routerSetting(served, name)),
  )
  const missing = traefik.middlewares.missingAmong(middlewares)
  const isUsable = wanted.some(
    (one) =>
      resolveBackend(one, BACKEND_RULES, inventory).fault === '' &&
      (traefik.has('providers.kubernetesingress.allowexternalnameservices') ||
        !isExternalName(inventory.get('Service', one.namespace, one.name))),
  )

  const absence = (request: HttpRequest): string => {
    if (!isUsable) return 'its backend is missing, or is an ExternalName that Traefik is not told to allow'
    if (missing !== undefined) return `there is no Middleware ${missing}`
    const entryPoint = traefik.entryPointFor(request)
    if (entryPoints.length > 0 && !entryPoints.includes(entryPoint)) return `it is not on the entry point ${entryPoint}`
    const isSecure = asksForTls || traefik.endsTlsFor(request)
    if (isSecure === (request.scheme === 'https')) return ''
    return isSecure ? 'it asks for TLS' : 'neither router.tls nor the entry point gives it TLS'
  }
  const tlsOptions = asksForTls ? routerSetting(served, 'tls.options') : undefined
  return {
    absence,
    answer: (request) =>
      traefik.through(middlewares, request, (sent) => toBackends(wanted, sent, BACKEND_RULES, inventory), tlsOptions),
  }
}
