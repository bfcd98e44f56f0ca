// A difference in words.
import { requestTitle, targetOf } from '../request.js'
import type { Backend, Ending } from '../route.js'
import { guardsTitle, shareTitle } from '../wording.js'
import type { Difference } from './compare.js'

const PAST = { reach: 'reached', get: 'got' }
const FUTURE = { reach: 'reach', get: 'get' }

/** "https://a.test/admin.php reached shop/admin behind a password; it would reach shop/web without one." */
export function sentenceOf({ request, from, to, lostGuards = [] }: Difference): string {
  const wereJustNamed = from.outcome !== 'redirect' && !to.guards?.length
  const pronoun = lostGuards.length === 1 ? 'one' : 'them'
  const without =
    lostGuards.length === 0 ? '' : wereJustNamed ? ` without ${pronoun}` : `, without ${guardsTitle(lostGuards)}`
  return `${requestTitle(request)} ${clauseOf(from, to, PAST)}; it would ${clauseOf(to, from, FUTURE)}${without}.`
}

/** It names a port or a path only where that sets it apart from the other ending. */
function clauseOf(ending: Ending, other: Ending, { reach, get }: typeof PAST): string {
  const { outcome, status, location = '', guards = [], backends = [] } = ending
  if (outcome === 'redirect') return `${get} ${status ?? ''} to ${location}`
  if (outcome === 'error') return `${get} ${status ?? 'no answer'}`
  const isSplit = outcome === 'backend' && backends.length > 1
  const changesPort = (one: Backend): boolean =>
    (other.backends ?? []).some(({ name, port }) => name === one.name && port !== one.port)
  const names = backends.map((one) =>
    isSplit || changesPort(one) ? shareTitle(one, backends) : `${one.namespace}/${one.name}`,
  )
  const [sent, otherSent] = [ending, other].map(({ path, query = '' }) => path && targetOf({ path, query }))
  return [
    outcome === 'unknown' ? `probably ${reach} ${names.join(' or ')}` : `${reach} ${names.join(' and ')}`,
    sent && otherSent && sent !== otherSent ? ` as ${sent}` : '',
    guards.length > 0 ? ` behind ${guardsTitle(guards)}` : '',
  ].join('')
}
