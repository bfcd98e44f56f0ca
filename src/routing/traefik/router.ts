// The Ingresses of a Traefik, whose two providers put their rules into one list.
import { groupBy } from '../../kube/group-by.js'
import { listAt, nameOf, namespaceOf, objectAt, stringAt, stringsAt } from '../../kube/object.js'
import { certificateStep } from '../ingress/certificate.js'
import type { IngressRouter } from '../ingress/entry.js'
import { hostnamesFor, missOf, pathTitle, subjectOf, type Served } from '../ingress/served.js'
import { isOn } from '../nginx/annotations.js'
import type { HttpRequest } from '../request.js'
import { after, failure, guardedBy, inDoubt, labelOf, type Miss, type Route, type Step } from '../route.js'
import { CompatibleRules } from './compatible.js'
import { amongEquals } from './departure.js'
import { plainRules, routerSetting } from './plain.js'
import type { Rule } from './rules.js'
import type { Traefik } from './traefik.js'
import { nearMiss, NO_MATCH } from '../paths.js'

export class TraefikRouter implements IngressRouter {
  private readonly rulesByHost: ReadonlyMap<string, readonly { readonly rule: Rule }[]>
  private readonly offersByHost: ReadonlyMap<string, readonly { readonly served: Served }[]>

  constructor(
    ingresses: readonly Served[],
    private readonly traefik: Traefik,
  ) {
    const rules = [
      ...ingresses.flatMap((served) => (served.provider === 'plain' ? plainRules(served, traefik) : [])),
      ...new CompatibleRules(
        ingresses.filter(({ provider }) => provider === 'compatible'),
        traefik,
      ).all(),
    ]
    this.rulesByHost = groupBy(
      rules.flatMap((rule) => rule.hosts.map((host) => ({ host, rule }))),
      ({ host }) => host,
    )
    // It serves any Ingress's certificate for every host that the certificate has.
    const offers = ingresses.flatMap((served) =>
      listAt(served.ingress, 'spec', 'tls').flatMap((entry) =>
        stringsAt(entry, 'hosts').map((host) => ({ host, served })),
      ),
    )
    this.offersByHost = groupBy(offers, ({ host }) => host)
  }

  hosts(): string[] {
    return [...this.rulesByHost.keys()]
  }

  route(arriving: HttpRequest): Route {
    const request = { ...arriving, path: arriving.path.replace(/\/+/g, '/') }
    const turned = this.traefik.redirectOf(request)
    if (turned !== undefined) return turned
    const rules = hostnamesFor(request.host)
      .flatMap((host) => this.rulesByHost.get(host) ?? [])
      .map(({ rule }) => rule)
    const takers = rules.filter((rule) => rule.matcher.takes(request.path) !== false && rule.absence(request) === '')
    const highest = takers.reduce((most, { priority }) => Math.max(most, priority), -Infinity)
    const winners = takers.filter(({ priority }) => priority === highest)
    const misses = (): Miss[] =>
      rules.flatMap((rule) => (winners.includes(rule) ? [] : missesOf(rule, request, takers)))
    const handshake = request.scheme === 'https' ? [this.certificateFor(request, winners)] : []
    const route = amongEquals(winners.map((rule) => answerOf(rule, request, misses)))
    return after(handshake, route ?? failure({ hop: 'rule', text: 'No rule takes the request.', misses }, 404))
  }

  private certificateFor(request: HttpRequest, winners: readonly Rule[]): Step {
    const { inventory } = this.traefik
    const own = winners.map(({ served }) => served)
    if (own.some((served) => isOn(served, 'ssl-passthrough'))) {
      return { hop: 'certificate', state: 'ok', text: 'TLS is passed on, so the backend brings its own.' }
    }
    const listed = hostnamesFor(request.host).flatMap((host) => this.offersByHost.get(host)?.[0]?.served ?? [])
    const store = inventory.all('TLSStore').find((one) => nameOf(one) === 'default')
    const secret = stringAt(store, 'spec', 'defaultCertificate', 'secretName')
    const step = certificateStep(
      request.host,
      [...listed, ...own],
      inventory,
      store && secret ? `${namespaceOf(store)}/${secret}` : '',
    )
    const hasOthers =
      this.traefik.entryOption(request, 'tls.certresolver') !== '' ||
      own.some((served) => routerSetting(served, 'tls.certresolver') !== '') ||
      Object.keys(objectAt(store, 'spec')).some((key) => key !== 'defaultCertificate')
    const text = "It is taken to come from Traefik's own resolver or store."
    return step.state === 'caution' && hasOthers ? { hop: 'certificate', state: 'unseen', text } : step
  }
}

function answerOf(rule: Rule, request: HttpRequest, misses: () => Miss[]): Route {
  const { path, served, matcher } = rule
  const isUnsure = matcher.takes(request.path) === undefined
  const title = path === undefined ? `${labelOf(served.ingress)}, for every path` : pathTitle(path)
  const step: Step = {
    hop: 'rule',
    state: isUnsure ? 'unknown' : 'ok',
    text: `${title}.${isUnsure ? ' Whether this pattern matches cannot be told here.' : ''}`,
    subjects: [path === undefined ? { object: served.ingress } : subjectOf(path)],
    misses,
  }
  const route = after([step], guardedBy(served.guards, rule.answer(request)))
  return isUnsure ? inDoubt(route) : route
}

function missesOf(rule: Rule, request: HttpRequest, takers: readonly Rule[]): Miss[] {
  const { path, matcher } = rule
  if (path === undefined) return []
  if (takers.includes(rule)) return missOf(path, 'Traefik tries the rule with the longer text first')
  if (matcher.takes(request.path) !== false) return missOf(path, rule.absence(request))
  return missOf(path, nearMiss(path.path, request.path, path.exact) || (takers.length === 0 ? NO_MATCH : ''))
}
