import { groupBy } from '../kube/group-by.js'
import type { Stock } from '../routing/compare/carry-over.js'
import type { Comparison, Difference } from '../routing/compare/compare.js'
import { sentenceOf } from '../routing/compare/sentence.js'
import { urlOf } from '../routing/request.js'
import type { Entry, Route } from '../routing/route.js'
import { painter, type Paint, type Style } from './paint.js'
import { printable } from './printable.js'
import { endingJson, indented } from './trace.js'
import { counted } from './wording.js'
import { NO_MATCH } from '../routing/paths.js'

// With these, a move of hundreds of Ingresses fits on a few screens. The JSON has every request.
const EXAMPLES_SHOWN = 5
const SOURCES_NAMED = 30
const GAPS_SHOWN = 10

const HEADINGS: Readonly<Record<Difference['kind'], readonly [Style, string]>> = {
  protection: ['denied', 'LOST PROTECTION'],
  route: ['denied', 'LOST ROUTES'],
  other: ['warned', 'OTHER CHANGES'],
}

const EDGES: Readonly<Record<Difference['edge'], string>> = {
  '': '',
  slash: " that differ from a rule's path by a last slash",
  longer: " that go on after a rule's path",
  case: ' in another case',
  inside: ' that hold a pattern further down',
  deeper: ' to a deeper subdomain',
}

const NEVER_COMPARED =
  'Never compared: who passes an access control, HTTPS under a stand-in certificate, HSTS, and the default limits on size and time.'

export function comparisonText(
  comparison: Comparison,
  stock: Stock | undefined,
  { colour }: { readonly colour: boolean },
): string {
  const { from, to, hosts, requests, differences } = comparison
  const paint = painter(colour)
  const sections = [...groupBy(differences, ({ kind }) => kind)].flatMap(([kind, ofKind]) => [
    [paint(...HEADINGS[kind])],
    ...[...groupBy(ofKind, causeOf).values()]
      .sort((a, b) => b.length - a.length)
      .map((group) => groupLines(group, paint)),
  ])
  const doubted = comparison.gaps.reduce((sum, gap) => sum + gap.requests.length, 0)
  const verdict = [
    `${differences.length === 0 ? 'No answer' : counted(differences.length, 'answer')} would change`,
    ...(doubted > 0 ? [`${counted(doubted, 'answer')} could not be compared`] : []),
  ].join(', and ')
  const blocks = [
    [paint('strong', printable(`From ${from.title} to ${to.title}`))],
    ...sections,
    [paint('noted', 'NOT COMPARED'), ...indented(gapLines(comparison, stock).map(printable), 2)],
    [`Tried ${counted(requests, 'request')} to ${counted(hosts, 'host')}. ${verdict}.`],
  ]
  return blocks.map((lines) => `${lines.join('\n')}\n`).join('\n')
}

function causeOf({ edge, cause }: Difference): string {
  return `Requests${EDGES[edge]} would ${cause}`
}

function groupLines(group: readonly [Difference, ...Difference[]], paint: Paint): string[] {
  const examples = [...groupBy(group, ({ source }) => source).values()].map(([first]) => first)
  const others = examples.slice(EXAMPLES_SHOWN).map(({ source }) => source)
  const unnamed = others.length > SOURCES_NAMED ? `, and ${others.length - SOURCES_NAMED} more` : ''
  const lines = [
    ...examples.slice(0, EXAMPLES_SHOWN).flatMap((one) => [
      printable(sentenceOf(one)),
      ...indented(
        [`Now:  ${reasonFor(one.from, one)}`, `Then: ${reasonFor(one.to, one)}`].map((line) =>
          paint('faint', printable(line)),
        ),
        2,
      ),
    ]),
    ...(others.length > 0 ? [printable(`The same for ${others.slice(0, SOURCES_NAMED).join(', ')}${unnamed}.`)] : []),
  ]
  return [paint('strong', `  ${causeOf(group[0])} (${counted(group.length, 'request')})`), ...indented(lines, 4)]
}

/** The rule, and what it does if that is the difference. Of a failure, also the nearest miss. */
function reasonFor(route: Route, { kind, cause }: Difference): string {
  const hops = [
    'rule',
    'rewrite',
    'redirect',
    ...(kind === 'protection' ? ['access'] : []),
    ...(cause.includes('certificate') ? ['certificate'] : []),
  ]
  const steps = route.steps.filter(({ hop, state }) => hops.includes(hop) || state === 'fails')
  const misses = steps.find(({ state }) => state === 'fails')?.misses?.() ?? []
  const nearest = misses.find(({ text }) => !text.endsWith(`${NO_MATCH}.`))
  return [...steps.map(({ text }) => text), ...(nearest ? [`Not taken: ${nearest.text}`] : [])].join(' ')
}

function gapLines({ gaps, unsampled }: Comparison, stock: Stock | undefined): string[] {
  const lines = [
    ...gaps.map(({ reason, requests }) => `${reason} (${counted(requests.length, 'request')})`),
    ...unsampled.map((pattern) => `No request could be made for ${pattern}`),
  ]
  const topics = uncomparedIn(stock).map(({ title, ingresses }) => `${title} (${ingresses || 'the controller'})`)
  return [
    ...lines.slice(0, GAPS_SHOWN),
    ...(lines.length > GAPS_SHOWN ? [`And ${lines.length - GAPS_SHOWN} more like these.`] : []),
    ...(topics.length > 0 ? [`Settings to check by hand, with the number of Ingresses: ${topics.join(', ')}.`] : []),
    NEVER_COMPARED,
  ]
}

function uncomparedIn(stock: Stock | undefined): Stock['topics'] {
  return (stock?.topics ?? []).filter(({ isUncompared }) => isUncompared)
}

export function comparisonJson(comparison: Comparison, stock: Stock | undefined): string {
  const { from, to, requests, differences, gaps, unsampled } = comparison
  const routeJson = (route: Route, { names }: Entry): object => ({
    via: names[0] ?? '',
    ...endingJson(route),
    steps: route.steps.map(({ hop, state, text }) => ({ hop, state, text })),
  })
  const json = {
    from: from.names[0],
    to: to.names[0],
    requests,
    differences: differences.map((one) => ({
      url: urlOf(one.request),
      method: one.request.method,
      headers: Object.fromEntries(one.request.headers),
      kind: one.kind,
      cause: causeOf(one),
      source: one.source,
      from: routeJson(one.from, from),
      to: routeJson(one.to, to),
    })),
    notCompared: [
      ...gaps.map((gap) => ({ reason: gap.reason, urls: [...new Set(gap.requests.map(urlOf))] })),
      ...unsampled.map((pattern) => ({ reason: `No request could be made for ${pattern}`, urls: [] })),
      ...uncomparedIn(stock).map(({ title }) => ({ reason: title, urls: [] })),
    ],
  }
  return `${JSON.stringify(json, null, 2)}\n`
}
