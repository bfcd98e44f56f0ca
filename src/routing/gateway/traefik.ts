// Where Traefik 3.7 departs from the specification: it has no listener isolation, and ranks rules by a sum.
import { child, listAt, type Json } from '../../kube/object.js'
import { isExternalName } from '../backends.js'
import type { Inventory } from '../inventory.js'
import type { HttpRequest } from '../request.js'
import { after, doubt, failure, type Route } from '../route.js'
import { endingTitle } from '../wording.js'
import { hostnamesOn, type Attached } from './attachment.js'
import { patternTestOf, ruleTitle } from './choice.js'
import { candidatesFor, takes, type RuleMatch } from './matches.js'

export const TRAEFIK = 'traefik.io/gateway-controller'

const UNSUPPORTED_FILTERS: readonly (Json | undefined)[] = ['CORS', 'ExternalAuth', 'RequestMirror']
const POINTS = { path: 0, method: 1000, header: 100, 'query parameter': 10 }

/** `listeners` are all that could take the request, and `answer` gives what the specification makes of a rule. */
export function routeOfTraefik(
  request: HttpRequest,
  listeners: readonly Json[],
  routes: readonly Attached[],
  answer: (match: RuleMatch) => Route,
  inventory: Inventory,
): Route {
  const testPattern = patternTestOf('unanchored-re2')
  const ranked = listeners.flatMap((listener) =>
    candidatesFor(request.host, listener, routes)
      .filter((match) => match.route.kind === 'HTTPRoute' && takes(match, request, testPattern) !== false)
      .map((match) => ({ match, priority: priorityOf(match, listener) })),
  )
  const highest = Math.max(...ranked.map(({ priority }) => priority))
  const [first, ...equals] = ranked
    .filter(({ priority }) => priority === highest)
    .map(({ match }) =>
      after(
        [{ hop: 'rule', state: 'ok', text: `${ruleTitle(match)}.` }],
        adjusted(match, answer(asStripped(match, request)), inventory),
      ),
    )
  if (first === undefined) return failure({ hop: 'rule', text: 'No rule takes the request.' }, 404)
  if (equals.every((other) => endingTitle(other) === endingTitle(first))) return first
  return doubt({ hop: 'rule', text: 'Two rules rank the same, whatever their age.' })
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
  if (outcome === 'error' && backends.length === 0) return { ...route, status: 503 }
  const isExternal =
    backends.length > 0 && backends.every((one) => isExternalName(inventory.get('Service', one.namespace, one.name)))
  return isExternal ? failure({ hop: 'service', text: 'It sends no route to an ExternalName.' }, 500) : route
}

/** The specification's route, with a word of Traefik's if that ends otherwise. */
export function withDeparture(specified: Route, departure: Route): Route {
  if (specified.outcome === 'unknown' || endingTitle(specified) === endingTitle(departure)) return specified
  const cause = departure.steps.find(({ state }) => state === 'fails' || state === 'unknown') ?? departure.steps[0]
  const text = `Traefik departs from the specification here. ${cause?.text ?? ''} Its result: ${endingTitle(departure)}.`
  return { ...specified, departure, steps: [...specified.steps, { hop: 'rule', state: 'caution', text }] }
}
