// The rules of Traefik's provider kubernetesIngressNGINX, by the source of 3.7. An Ingress's `annotations` are those
// that the release reads.
import { namespaceOf, type Json } from '../../kube/object.js'
import { backendKey } from '../backends.js'
import {
  aliasesOf,
  byHost,
  defaultBackendOf,
  hostsOf,
  isCatchAll,
  pathsOf,
  serviceOf,
  type IngressPath,
  type Served,
} from '../ingress/served.js'
import { isOn, wwwTwinOf } from '../nginx/annotations.js'
import type { Canary } from '../nginx/canary.js'
import { missingSecretOf } from '../nginx/guards.js'
import { urlOf } from '../request.js'
import { redirect } from '../route.js'
import { compatibleAnswer, compatibleOption } from './compatible-answer.js'
import { ANY_PATH, below, exactly, LOWEST_PRIORITY, matching, priorityOf, type Matcher, type Rule } from './rules.js'
import type { Traefik } from './traefik.js'

const SNIPPETS = ['server-snippet', 'configuration-snippet', 'auth-snippet']
const STRICT_PATH = /^\/[\w./-]*$/

export class CompatibleRules {
  private readonly ingressesByHost: ReadonlyMap<string, readonly Served[]>
  private readonly patternHosts: ReadonlySet<string>
  private readonly canaries = new Map<string, Canary>()
  private readonly mains: readonly Served[]

  constructor(
    ingresses: readonly Served[],
    private readonly traefik: Traefik,
  ) {
    this.mains = ingresses.filter((served) => !isOn(served, 'canary'))
    const taken = this.mains.filter((served) => this.refusalOf(served) === '')
    this.ingressesByHost = byHost(taken)
    const hasPatterns = (served: Served): boolean =>
      isOn(served, 'use-regex') || Boolean(served.annotations['rewrite-target'])
    this.patternHosts = new Set(taken.filter(hasPatterns).flatMap(hostsOf))
    const mainPaths = new Map(taken.flatMap(pathsOf).map((path) => [pathKey(path), path]))
    for (const path of ingresses.filter((served) => isOn(served, 'canary')).flatMap(pathsOf)) {
      const [main, backend] = [mainPaths.get(pathKey(path)), serviceOf(path.served, path.backend)]
      const key = main && backendKey(serviceOf(main.served, main.backend))
      if (key && backend && !this.canaries.has(key)) this.canaries.set(key, { served: path.served, backend })
    }
  }

  all(): Rule[] {
    return this.mains.flatMap((served) => {
      const fallback = defaultBackendOf(served)
      if (isCatchAll(served)) return [{ ...this.rule(served, '', ANY_PATH, fallback), priority: LOWEST_PRIORITY }]
      return [
        ...pathsOf(served).map((path) => this.rule(served, path.host, this.matcherOf(path), path.backend, path)),
        ...(fallback === undefined ? [] : hostsOf(served).map((host) => this.rule(served, host, ANY_PATH, fallback))),
        ...(isOn(served, 'from-to-www-redirect') ? hostsOf(served).flatMap((host) => this.wwwRule(served, host)) : []),
      ]
    })
  }

  private rule(served: Served, host: string, matcher: Matcher, backend: Json | undefined, path?: IngressPath): Rule {
    const { traefik } = this
    const isPassedOn = isOn(served, 'ssl-passthrough')
    const hosts = [host, ...aliasesOf(served).filter((alias) => host !== '' && !this.ingressesByHost.has(alias))]
    const refusal = this.refusalOf(served)
    const canary = this.canaries.get(backendKey(serviceOf(served, backend)))
    const target = { served, path: path?.path ?? '', backend, canary, neighbours: this.ingressesByHost.get(host) ?? [] }
    return {
      served,
      ...(path && { path }),
      hosts,
      matcher: isPassedOn ? ANY_PATH : matcher,
      priority: isPassedOn ? Infinity : priorityOf(hosts, matcher, traefik.has('isEarly')),
      absence: ({ scheme }) =>
        refusal ||
        (isPassedOn && (scheme === 'http' || path?.path !== '/') ? 'ssl-passthrough takes only TLS, for /' : ''),
      answer: (request) => compatibleAnswer(target, request, traefik),
    }
  }

  private wwwRule(served: Served, host: string): Rule[] {
    const hosts = [wwwTwinOf(host)]
    if (host === '' || hosts.some((twin) => this.ingressesByHost.has(twin))) return []
    return [
      {
        served,
        hosts,
        matcher: ANY_PATH,
        priority: priorityOf(hosts, ANY_PATH, false),
        absence: () => this.refusalOf(served),
        answer: (request) => redirect(308, urlOf({ ...request, host }), 'from-to-www-redirect'),
      },
    ]
  }

  /** Before 3.7, use-regex held for its own Ingress alone, and case counted. */
  private matcherOf({ served, host, path, exact }: IngressPath): Matcher {
    if (exact) return exactly(path)
    if (this.traefik.has('isEarly')) return isOn(served, 'use-regex') ? matching(`^${path}`) : below(path)
    return this.patternHosts.has(host) ? matching(`(?i)^${path}`) : below(path)
  }

  private refusalOf(served: Served): string {
    const { traefik } = this
    const snippet = SNIPPETS.find((name) => served.annotations[name])
    if (snippet !== undefined && compatibleOption(traefik, 'allowsnippetannotations') !== 'true') {
      return `Traefik leaves out an Ingress with a ${snippet}`
    }
    const isStrict = !traefik.has('isEarly') && compatibleOption(traefik, 'strictvalidatepathtype') !== 'false'
    if (
      isStrict &&
      pathsOf(served).some(({ type, path }) => type !== 'ImplementationSpecific' && !STRICT_PATH.test(path))
    ) {
      return 'Traefik leaves out an Ingress with a pattern in an Exact or Prefix path'
    }
    const needed = ['auth-tls-secret', ...(traefik.has('opensWithoutSecret') ? [] : ['auth-secret'])]
    return needed.map((name) => missingSecretOf(served, name, traefik.inventory)).find(Boolean) ?? ''
  }
}

function pathKey({ served, host, path, type }: IngressPath): string {
  return [namespaceOf(served.ingress), host, path, type].join(' ')
}
