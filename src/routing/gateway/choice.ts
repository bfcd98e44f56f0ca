// The rule that takes a request on a listener, and why the others lose.
import { stringAt, type Json } from '../../kube/object.js'
import { findsAsGo, matchPattern, needsBacktracking } from '../patterns.js'
import type { HttpRequest } from '../request.js'
import { labelOf, type Miss, type Subject } from '../route.js'
import type { Attached } from './attachment.js'
import {
  conditionTitle,
  decisiveRank,
  matchesOf,
  matchTitle,
  meets,
  REGEX,
  takes,
  type Candidate,
  type PatternTest,
  type RuleMatch,
} from './matches.js'
import { nearMiss, NO_MATCH } from '../paths.js'

export interface Choice {
  readonly winner: Candidate | undefined
  /** Why another implementation may choose otherwise; '' if the specification decides. */
  readonly doubt: string
  readonly misses: () => readonly Miss[]
}

/** What a listener has for a host: the matches in the order in which they are tried, and the host's routes. */
export interface Offer {
  readonly listener: Json
  readonly candidates: readonly Candidate[]
  readonly routes: readonly Attached[]
}

/** `isGo` says that regular expressions are searched for as Go does it, and ranked by their length. */
export function choose(request: HttpRequest, { listener, candidates: all, routes }: Offer, isGo: boolean): Choice {
  const testPattern = isGo ? findsAsGo : matchesInEveryDialect
  const isGrpc = request.headers.get('content-type')?.startsWith('application/grpc') === true
  const hasOnlyGrpc = all.every(({ route }) => route.kind === 'GRPCRoute')
  const counts = ({ route }: Candidate): boolean => isGrpc || hasOnlyGrpc || route.kind !== 'GRPCRoute'
  const [winner, ...losers] = all.filter((one) => takes(one, request, testPattern) !== false && counts(one))
  const rivals = losers.filter(({ rule }) => rule !== winner?.rule)

  const misses = (): Miss[] =>
    [
      ...rivals.map((loser) => missOf(loser, `the winner ${(winner && decisiveRank(winner, loser)?.reason) ?? ''}`)),
      ...all
        .filter((one) => counts(one) && one.rule !== winner?.rule && !losers.includes(one))
        .map((one) => missOf(one, shortfallOf(one, request, testPattern, winner === undefined))),
      ...routes
        .filter(({ listeners }) => winner === undefined && !listeners.includes(listener))
        .map((other) => elsewhere(other, request, testPattern)),
    ].filter((miss) => miss !== undefined)

  if (winner === undefined) return { winner, doubt: '', misses }
  const isOpenRank = (rival: Candidate): boolean =>
    rival.hostname === winner.hostname &&
    winner.path.type !== 'Exact' &&
    [winner, rival].some(({ path }) => path.type === REGEX)
  const doubt =
    takes(winner, request, testPattern) === undefined
      ? 'Whether its regular expression matches is up to the implementation.'
      : !isGo && rivals.some(isOpenRank)
        ? 'How a regular expression ranks beside other paths is up to the implementation.'
        : ''
  return { winner, doubt, misses }
}

/** Most implementations use RE2, and want the whole text to match. Some search it, and some use PCRE. */
function matchesInEveryDialect(pattern: string, text: string): boolean | undefined {
  const found = matchPattern(pattern, text)
  if (found === null) return false
  return found?.[0] === text && !needsBacktracking(pattern) ? true : undefined
}

export function ruleTitle(match: RuleMatch): string {
  const rule = `${labelOf(match.route)}, rules[${match.position}]`
  return match.route.kind === 'TLSRoute' ? rule : `${rule}: ${matchTitle(match)}`
}

export function subjectOf({ route, position }: RuleMatch): Subject {
  return { object: route, path: ['spec', 'rules', position] }
}

function missOf(match: RuleMatch, reason: string): Miss | undefined {
  const subject = { object: match.route, path: ['spec', 'rules', match.position, 'matches'] }
  return reason === '' ? undefined : { text: `${ruleTitle(match)}, because ${reason}.`, subject }
}

/** '' for a match that is nowhere near, unless nothing else is. */
function shortfallOf(match: RuleMatch, request: HttpRequest, testPattern: PatternTest, isAlone: boolean): string {
  const { path, others } = match
  if (meets(request, path, testPattern) === false) {
    const near = path.type === REGEX ? '' : nearMiss(path.value, request.path, path.type === 'Exact')
    return near || (isAlone ? NO_MATCH : '')
  }
  const unmet = others.filter((condition) => meets(request, condition, testPattern) === false)
  return `the request lacks ${unmet.map(conditionTitle).join(' and ')}`
}

function elsewhere({ route, listeners }: Attached, request: HttpRequest, testPattern: PatternTest): Miss | undefined {
  if (!matchesOf(route).some((match) => takes(match, request, testPattern) !== false)) return undefined
  const names = listeners.map((listener) => stringAt(listener, 'name')).join(' and ')
  const subject = { object: route, path: ['spec', 'parentRefs'] }
  return { text: `${labelOf(route)} is attached only to listener ${names}.`, subject }
}
