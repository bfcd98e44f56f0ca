import type { Finding } from '../engine/finding.js'
import { urlOf } from '../routing/request.js'
import { endingTitle } from '../routing/wording.js'
import type { Ending, Miss, Step, Subject } from '../routing/route.js'
import type { Trace, TracedRoute } from '../routing/trace.js'
import { painter, type Paint, type Style } from './paint.js'
import { printable } from './printable.js'
import { findingLines } from './text.js'
import { counted } from './wording.js'

type FindingsOf = (subjects: readonly Subject[]) => Finding[]

// A host may have thousands of rules, and a cluster hundreds of Gateways. The JSON has them all.
const MISSES_SHOWN = 8
const UNCLAIMED_SHOWN = 3
const HOP_WIDTH = 'certificate'.length

const MARKS: Readonly<Record<Step['state'], readonly [Style, string]>> = {
  ok: ['faint', 'ok'],
  unseen: ['faint', '-'],
  caution: ['warned', 'note'],
  fails: ['denied', 'FAILS'],
  unknown: ['noted', '?'],
}
const MARK_WIDTH = 'FAILS'.length

/** A step that passes needs no explanation, and mere advice gives none. */
function explaining({ state, subjects = [], misses }: Step, findingsOf: FindingsOf): Finding[] {
  if (state === 'ok' || state === 'unseen') return []
  const found = findingsOf([...subjects, ...(misses?.() ?? []).slice(0, MISSES_SHOWN).map(({ subject }) => subject)])
  return found.filter(({ outcome }) => outcome !== 'noted')
}

export function traceText(trace: Trace, findingsOf: FindingsOf, { colour }: { readonly colour: boolean }): string {
  const { request, routes, strays, isClaimed, nearestHosts } = trace
  const paint = painter(colour)
  const told = new Set<Finding>()
  const linesOf = (findings: readonly Finding[]): string[] =>
    findings.filter((one) => !told.has(one) && told.add(one)).flatMap((finding) => findingLines(finding, paint))

  // Where nothing claims the host, a stray is the cause, and the ways in only show what one sees.
  const strayBlocks = (): string[][] => [
    ...strays
      .slice(0, MISSES_SHOWN)
      .map(({ text, subject }) => [printable(text), ...indented(linesOf(findingsOf([subject])), 2)]),
    strays.length > MISSES_SHOWN ? [`And ${strays.length - MISSES_SHOWN} more like these.`] : [],
  ]
  const shown = isClaimed ? routes : routes.slice(0, UNCLAIMED_SHOWN)
  const blocks = [
    [paint('strong', `${request.method} ${urlOf(request)}`)],
    ...(isClaimed ? [] : strayBlocks()),
    ...shown.map((route) => routeLines(route, paint, (step) => linesOf(explaining(step, findingsOf)))),
    shown.length < routes.length
      ? [`Not shown: ${counted(routes.length - shown.length, 'more way')} in, none with this host.`]
      : [],
    routes.length === 0 ? ['There is no IngressClass, served Ingress or Gateway that could take it.'] : [],
    ...(isClaimed ? strayBlocks() : []),
    nearestHosts.length > 0
      ? [printable(`No rule that is served names ${request.host}. The nearest hosts: ${nearestHosts.join(', ')}.`)]
      : [],
  ]
  return blocks.flatMap((lines) => (lines.length === 0 ? [] : `${lines.join('\n')}\n`)).join('\n')
}

function routeLines(route: TracedRoute, paint: Paint, findingLinesOf: (step: Step) => string[]): string[] {
  const firstFailure = route.steps.find(({ state }) => state === 'fails')
  const steps = route.steps.flatMap((step) => {
    const [style, mark] = MARKS[step.state === 'fails' && step !== firstFailure ? 'caution' : step.state]
    const below = [...missLines(step.misses?.() ?? []), ...findingLinesOf(step)]
    const line = `${paint(style, mark.padEnd(MARK_WIDTH))} ${step.hop.padEnd(HOP_WIDTH)} ${printable(step.text)}`
    return [line, ...indented(below, MARK_WIDTH + HOP_WIDTH + 2)]
  })
  const result = paint(route.outcome === 'error' ? 'denied' : 'strong', `Result: ${endingTitle(route)}.`)
  return [paint('strong', `Via ${route.entry.title}`), ...indented([...steps, result], 2)]
}

function missLines(misses: readonly Miss[]): string[] {
  const more = misses.length - MISSES_SHOWN
  return [
    ...misses.slice(0, MISSES_SHOWN).map(({ text }) => printable(`- Not taken: ${text}`)),
    ...(more > 0 ? [`- And ${more} more.`] : []),
  ]
}

export function indented(lines: readonly string[], width: number): string[] {
  return lines.map((line) => ' '.repeat(width) + line)
}

export function traceJson({ request, routes, strays, nearestHosts }: Trace, findingsOf: FindingsOf): string {
  const stepJson = (step: Step): object => ({
    hop: step.hop,
    state: step.state,
    text: step.text,
    misses: (step.misses?.() ?? []).map(({ text }) => text),
    findings: explaining(step, findingsOf).map(findingJson),
  })
  const json = {
    url: urlOf(request),
    method: request.method,
    routes: routes.map((route) => ({
      via: route.entry.names[0] ?? '',
      ...endingJson(route),
      steps: route.steps.map(stepJson),
    })),
    strays: strays.map(({ text, subject }) => ({ text, findings: findingsOf([subject]).map(findingJson) })),
    nearestHosts,
  }
  return `${JSON.stringify(json, null, 2)}\n`
}

export function endingJson({ outcome, status, location, path, query, guards = [], backends = [] }: Ending): object {
  return { outcome, status, location, path, query, guards, backends }
}

function findingJson({ policy, rule, outcome, kind, namespace, name, field, message, symptom, fix }: Finding): object {
  return { policy, rule, outcome, kind, namespace, name, field, message, symptom, fix }
}
