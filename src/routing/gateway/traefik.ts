// Where Traefik 3.7 departs from the specification: it has no listener isolation, and ranks rules by a sum.
import { child, listAt, type Json } from '../../kube/object.js'
import { isExternalName } from '../backends.js'
import type { Inventory } from '../inventory.js'
import { findsAsGo } from '../patterns.js'
import type { HttpRequest } from '../request.js'
import { after, failure, type Route, type Subject } from '../route.js'
import { amongEquals } from '../traefik/departure.js'
import type { Traefik } from '../traefik/traefik.js'
import { hostnamesOn } from './attachment.js'
import { ruleTitle, subjectOf } from './choice.js'
import { takes, type RuleMatch } from './matches.js'

export const TRAEFIK = 'traefik.io/gateway-controller'

const UNSUPPORTED_FILTERS: readonly (Json | undefined)[] = ['CORS', 'ExternalAuth', 'RequestMirror']
const POINTS = { path: 0, method: 1000, header: 100, 'query parameter': 10 }

/** `choices` are those of every listener that could take the request, and `answer` is the specification's for a rule. */
export function routeOfTraefik(
  request: HttpRequest,
  choices: readonly { readonly listener: Json; readonly candidates: readonly RuleMatch[] }[],
  answer: (match: RuleMatch, listener: Json) => Route,
  inventory: Inventory,
): Route {
  const ranked = choices.flatMap(({ listener, candidates }) =>
    candidates
      .filter((match) => match.route.kind === 'HTTPRoute' && takes(match, request, findsAsGo) !== false)
      .map((match) => ({ match, listener, priority: priorityOf(match, listener) })),
  )
  const highest = Math.max(...ranked.map(({ priority }) => priority))
  const equals = ranked
    .filter(({ priority }) => priority === highest)
    .map(({ match, listener }) =>
      after(
        [{ hop: 'rule', state: 'ok', text: `${ruleTitle(match)}.`, subjects: [subjectOf(match)] }],
        adjusted(match, answer(asStripped(match, request), listener), inventory),
      ),
    )
  return amongEquals(equals) ?? failure({ hop: 'rule', text: 'No rule takes the request.' }, 404)
}

/** What becomes of a request before Traefik looks at a Gateway's routes; undefined if it gets that far. */
export function frontOf(
  traefik: Traefik,
  request: HttpRequest,
  listener?: Subject & { readonly port: number },
): Route | undefined {
  const turned = traefik.redirectOf(request)
  if (turned !== undefined || listener === undefined) return turned
  const closed = (text: string): Route =>
    failure({ hop: 'listener', text, subjects: [{ object: listener.object }] }, 404)
  if (!traefik.has('servesGateways')) return closed('Traefik runs without its provider for Gateway API.')
  const isHeard = traefik.ports.size === 0 || [...traefik.ports.values()].includes(listener.port)
  return isHeard
    ? undefined
    : closed(`Traefik has no entry point at port ${listener.port}, so it ignores the listener.`)
}

function priorityOf({ route, position, path, others }: RuleMatch, listener: Json): number {
  const ofPath = path.type === 'Exact' ? 100_000 : path.value === '/' ? 1 : 10_000 + 100 * path.value.length
  const ofHost = Math.max(...hostnamesOn(route, listener).map(({ length }) => length))
  const ofPosition = listAt(route, 'spec', 'rules').length - position
  return others.reduce((sum, { subject }) => sum + POINTS[subject], ofPath + ofHost + ofPosition)
}

/** It takes a prefix off a path only as it is written, so `/api/` is not taken off `/api`. */
function asStripped(match: RuleMatch, request: HttpRequest): RuleMatch {
  return match.path.value === `${request.path}/` ? { ...match, path: { ...match.path, value: '/' } } : match
}

function adjusted({ rule }: RuleMatch, route: Route, inventory: Inventory): Route {
  if (listAt(rule, 'filters').some((filter) => UNSUPPORTED_FILTERS.includes(child(filter, 'type')))) {
    return failure({ hop: 'rule', text: 'It does not support a filter of the rule.' }, 500)
  }
  const { outcome, backends = [] } = route
  if (outcome === 'error' && backends.length === 0 && route.steps.at(-1)?.hop === 'service')
    return { ...route, status: 503 }
  const isExternal =
    backends.length > 0 && backends.every((one) => isExternalName(inventory.get('Service', one.namespace, one.name)))
  return isExternal ? failure({ hop: 'service', text: 'It sends no route to an ExternalName.' }, 500) : route
}
