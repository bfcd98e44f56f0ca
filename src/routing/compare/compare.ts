// Every request whose answer changes between two ways in.
import { groupBy } from '../../kube/group-by.js'
import type { HttpRequest } from '../request.js'
import { decisiveStep, labelOf, type Entry, type Route } from '../route.js'
import { answerAt, changeBetween, KINDS, type Change } from './change.js'
import { probesFor, type Edge } from './probes.js'

export interface Difference extends Change {
  readonly request: HttpRequest
  readonly from: Route
  readonly to: Route
  /** The Ingress or route that takes it today, or else would; or else its host. */
  readonly source: string
  /** Set where only requests at this edge of the source's rules change so. */
  readonly edge: Edge
}

/** Something that keeps requests from being compared. */
export type Gap = { readonly reason: string; readonly requests: readonly HttpRequest[] }

export interface Comparison {
  readonly from: Entry
  readonly to: Entry
  readonly hosts: number
  readonly requests: number
  readonly differences: readonly Difference[]
  readonly gaps: readonly Gap[]
  readonly unsampled: readonly string[]
}

export function compare(from: Entry, to: Entry): Comparison {
  const { probes, hosts, unsampled } = probesFor([from, to])
  const found: Difference[] = []
  const doubts: { reason: string; request: HttpRequest }[] = []
  for (const { request, edge } of probes) {
    const answers = [answerAt(from, request), answerAt(to, request)] as const
    const [before, after] = [answers[0].route, answers[1].route]
    const change = changeBetween(...answers, request)
    if (change === 'doubt') doubts.push({ reason: doubtIn(before) ?? doubtIn(after) ?? guessIn(after), request })
    else if (change !== undefined) {
      const source = sourceOf(before) ?? sourceOf(after) ?? request.host
      found.push({ request, from: before, to: after, source, edge, ...change })
    }
  }
  const keyOf = ({ source, cause }: Difference): string => `${source} ${cause}`
  const whole = new Set(found.filter(({ edge }) => edge === '').map(keyOf))
  const differences = found
    .map((one): Difference => (whole.has(keyOf(one)) ? { ...one, edge: '' } : one))
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
  const gaps = [...groupBy(doubts, ({ reason }) => reason)].map(([reason, some]) => ({
    reason,
    requests: some.map(({ request }) => request),
  }))
  return { from, to, hosts, requests: probes.length, differences, gaps, unsampled }
}

function sourceOf({ steps }: Route): string | undefined {
  const subject = steps.find(({ hop, subjects }) => hop === 'rule' && subjects?.length)?.subjects?.[0]
  return subject && labelOf(subject.object)
}

function doubtIn(route: Route): string | undefined {
  if (route.outcome !== 'unknown') return undefined
  const [text, source] = [decisiveStep(route)?.text ?? '', sourceOf(route) ?? '']
  return text.includes(source) ? text : `${source}: ${text}`
}

function guessIn({ steps }: Route): string {
  return steps.find(({ hop, state }) => hop === 'access' && state === 'unseen')?.text ?? ''
}
