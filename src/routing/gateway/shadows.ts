// Matches that never get a request, because one just like them is tried first.
import type { Charge } from '../../cel/meter.js'
import { groupBy } from '../../kube/group-by.js'
import { child, listAt, namespaceOf, type Json, type KubeObject } from '../../kube/object.js'
import { hostnamesOn, type Attached } from './attachment.js'
import { matchesOf, matchTitle, type RuleMatch } from './matches.js'
import { compareSeniority } from '../age.js'
import { perObject } from '../../kube/remembered.js'

const STEPS_PER_MATCH = 10

export type Shadow = {
  /** The item of `matches`, or the rule if it has none. */
  readonly match: Json
  readonly title: string
  readonly hostname: string
  /** The route that takes the requests, which may be the same one, and the position of its rule. */
  readonly winner: KubeObject
  readonly rule: number
}

/**
 * The matches of a route that lose, for one of its hostnames, on every listener that it has for that hostname. A match
 * is left out if it loses to a rule that does the same.
 */
export function shadowsOf(own: Attached, others: readonly Attached[], charge: Charge): Shadow[] {
  const seniors = others
    .filter(({ route }) => route.kind === own.route.kind && compareSeniority(route, own.route) < 0)
    .sort((a, b) => compareSeniority(a.route, b.route))
  const all = [...seniors, own].flatMap((attached) => matchesOf(attached.route).map((match) => ({ attached, match })))
  charge(all.length * STEPS_PER_MATCH)
  const byTitle = groupBy(all, ({ match }) => matchTitle(match))
  const uses = own.listeners.flatMap((listener) =>
    hostnamesOn(own.route, listener).map((hostname) => ({ listener, hostname })),
  )
  const usesByHostname = groupBy(uses, ({ hostname }) => hostname)

  return matchesOf(own.route).flatMap((match) => {
    const title = matchTitle(match)
    const alike = byTitle.get(title) ?? []
    if (alike.length < 2) return []
    charge(alike.length * uses.length * STEPS_PER_MATCH)
    for (const [hostname, places] of usesByHostname) {
      const winners = places.map(({ listener }) => {
        const isThere = ({ route, listeners }: Attached): boolean =>
          listeners.includes(listener) && hostnamesOn(route, listener).includes(hostname)
        return alike.find(({ attached }) => isThere(attached))?.match ?? match
      })
      const [winner = match] = winners
      if (winners.some((one) => effectOf(one) === effectOf(match))) continue
      return { match: match.written, title, hostname, winner: winner.route, rule: winner.position }
    }
    return []
  })
}

const effectOf = perObject(({ route, rule }: RuleMatch): string => {
  const backends = listAt(rule, 'backendRefs').map((reference) => [
    child(reference, 'namespace') ?? namespaceOf(route),
    child(reference, 'name'),
    child(reference, 'port'),
  ])
  return JSON.stringify([backends, listAt(rule, 'filters')])
})
