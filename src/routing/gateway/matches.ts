// The matches of a route's rules: which requests they take, and in which order they are tried.
import { child, listAt, objectAt, stringAt, type Json, type KubeObject } from '../../kube/object.js'
import { samplesOf } from '../pattern-samples.js'
import type { HttpRequest } from '../request.js'
import type { Aim } from '../route.js'
import { hostnamesOn, type Attached } from './attachment.js'
import { covers, specificity } from './hostnames.js'
import { compareSeniority } from '../age.js'
import { isBelow } from '../paths.js'

export const REGEX = 'RegularExpression'

/** A test of the path, a header or a query parameter. */
export interface Condition {
  readonly subject: 'path' | 'method' | 'header' | 'query parameter'
  readonly name: string
  /** `Exact`, `PathPrefix` or `RegularExpression`. */
  readonly type: string
  readonly value: string
}

/** One way in which a rule takes requests. A GRPCRoute's is put in the terms of HTTP, and a TLSRoute's takes all. */
export interface RuleMatch {
  readonly route: KubeObject
  readonly rule: Json
  readonly position: number
  /** The item of `matches`, or the rule if it has none. */
  readonly written: Json
  readonly path: Condition
  readonly others: readonly Condition[]
}

export interface Candidate extends RuleMatch {
  /** The narrowest under which its route answers for the request's host. */
  readonly hostname: string
}

const matchesByRoute = new WeakMap<KubeObject, readonly RuleMatch[]>()

export function matchesOf(route: KubeObject): readonly RuleMatch[] {
  const matches =
    matchesByRoute.get(route) ??
    listAt(route, 'spec', 'rules').flatMap((rule, position) => {
      const listed = listAt(rule, 'matches')
      return (listed.length === 0 ? [rule] : listed).map((written) => {
        const path = route.kind === 'GRPCRoute' ? pathOfMethod(child(written, 'method')) : pathOf(written)
        return { route, rule, position, written, path, others: otherConditionsOf(written) }
      })
    })
  matchesByRoute.set(route, matches)
  return matches
}

function pathOf(match: Json): Condition {
  const path = objectAt(match, 'path')
  return {
    subject: 'path',
    name: '',
    type: stringAt(path, 'type') || 'PathPrefix',
    value: stringAt(path, 'value') || '/',
  }
}

function pathOfMethod(match: Json | undefined): Condition {
  const [service, method] = [stringAt(match, 'service'), stringAt(match, 'method')]
  const path = (type: string, value: string): Condition => ({ subject: 'path', name: '', type, value })
  if (child(match, 'type') === REGEX || (service === '' && method !== '')) {
    return path(REGEX, `^/(?:${service || '[^/]+'})/(?:${method || '[^/]+'})$`)
  }
  return method === '' ? path('PathPrefix', `/${service}`) : path('Exact', `/${service}/${method}`)
}

function otherConditionsOf(match: Json): Condition[] {
  const listed = (subject: Condition['subject'], key: string): Condition[] =>
    listAt(match, key)
      .map((one) => ({
        subject,
        name: subject === 'header' ? stringAt(one, 'name').toLowerCase() : stringAt(one, 'name'),
        type: stringAt(one, 'type') || 'Exact',
        value: stringAt(one, 'value'),
      }))
      // Of two with one name, only the first counts.
      .filter(({ name }, position, all) => all.findIndex((other) => other.name === name) === position)
  const method = stringAt(match, 'method')
  return [
    ...(method === '' ? [] : [{ subject: 'method', name: '', type: 'Exact', value: method } as const]),
    ...listed('header', 'headers'),
    ...listed('query parameter', 'queryParams'),
  ]
}

export function aimOf({ path, others }: RuleMatch): Aim {
  const pairs = (subject: Condition['subject']): [string, string][] =>
    others
      .filter((condition) => condition.subject === subject)
      .map(({ name, type, value }) => [name, type === REGEX ? (samplesOf(value)[0] ?? '') : value])
  return {
    path: path.value,
    isPattern: path.type === REGEX,
    method: pairs('method')[0]?.[1] ?? 'GET',
    headers: new Map(pairs('header')),
    query: new URLSearchParams(pairs('query parameter')).toString(),
  }
}

/** As a message names it. It is equal for two matches that take the same requests with the same precedence. */
export function matchTitle({ path, others }: RuleMatch): string {
  const conditions = others.map(conditionTitle).sort()
  return `${path.type} ${path.value}${conditions.length === 0 ? '' : ` with ${conditions.join(' and ')}`}`
}

export function conditionTitle({ subject, name, type, value }: Condition): string {
  return name === '' ? `${subject} ${value}` : `${subject} ${name}${type === REGEX ? ' matching ' : '='}${value}`
}

/** Undefined where it cannot be told. */
export type PatternTest = (pattern: string, text: string) => boolean | undefined

export function meets(request: HttpRequest, condition: Condition, testPattern: PatternTest): boolean | undefined {
  const { type, value } = condition
  const text = textTested(request, condition)
  if (text === undefined) return false
  return type === REGEX ? testPattern(value, text) : type === 'PathPrefix' ? isBelow(text, value) : text === value
}

function textTested(request: HttpRequest, { subject, name }: Condition): string | undefined {
  if (subject === 'header') return request.headers.get(name)
  return subject === 'query parameter' ? (new URLSearchParams(request.query).get(name) ?? undefined) : request[subject]
}

export function takes(match: RuleMatch, request: HttpRequest, testPattern: PatternTest): boolean | undefined {
  const ofPath = meets(request, match.path, testPattern)
  if (ofPath === false) return false
  const answers = [ofPath, ...match.others.map((condition) => meets(request, condition, testPattern))]
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true
}

/** The matches of the routes on a listener that answer for a host, in the order in which they are tried. */
export function candidatesFor(host: string, listener: Json, routes: readonly Attached[]): Candidate[] {
  return routes
    .filter(({ listeners }) => listeners.includes(listener))
    .flatMap(({ route }) => {
      const [hostname] = hostnamesOn(route, listener)
        .filter((name) => covers(name, host))
        .sort((a, b) => specificity(b) - specificity(a))
      return hostname === undefined ? [] : matchesOf(route).map((match) => ({ hostname, ...match }))
    })
    .sort((a, b) => decisiveRank(a, b)?.order ?? 0)
}

const count = (subject: Condition['subject']) => (match: RuleMatch) =>
  match.others.filter((condition) => condition.subject === subject).length

const higher = (measure: (match: Candidate) => number) => (a: Candidate, b: Candidate) => measure(b) - measure(a) || 0

/** The specification leaves the rank of a regular expression open. Here it is that of a prefix of its length. */
const RANKS: readonly (readonly [string, (a: Candidate, b: Candidate) => number])[] = [
  ['has a more specific hostname', higher(({ hostname }) => specificity(hostname))],
  ['is Exact', higher(({ path }) => Number(path.type === 'Exact'))],
  ['has a longer path', higher(({ path }) => path.value.length)],
  ['matches the method', higher(count('method'))],
  ['matches more headers', higher(count('header'))],
  ['matches more query parameters', higher(count('query parameter'))],
  ['is in the older route, or else the first by name', (a, b) => compareSeniority(a.route, b.route)],
  ['is the earlier rule', (a, b) => a.position - b.position],
]

/** What sets two candidates apart, said of the winner. `order` is negative if that is the first. */
export function decisiveRank(
  a: Candidate,
  b: Candidate,
): { readonly reason: string; readonly order: number } | undefined {
  for (const [reason, compare] of RANKS) {
    const order = compare(a, b)
    if (order !== 0) return { reason, order }
  }
  return undefined
}
