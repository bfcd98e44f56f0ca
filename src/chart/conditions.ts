// The reasons to call, as the chart takes them: matchConditions, and the rules that keep a request failing closed.
import type { Operation, ResourceRule } from '../kube/admission-request.js'
import { ALWAYS, and, isOneOf, NEVER, not, or, test, type Formula } from '../policy/conditions/formula.js'
import type { Rule } from '../policy/policy-set.js'
import type { Condition, Reason, RuleReason } from './reasons.js'
import { namesOf, overlap, overlapInAnyGroup, sortedGroups, toRules, type Request } from './requests.js'

/** `anySettings` is for a config that may have changed params or tables. It is left out where it is the same. */
interface Expressions {
  readonly expression: string
  readonly anySettings?: string
}

/** What must hold of a request for one of these resources and operations, in any group. */
export interface MatchCondition extends Expressions {
  readonly name: string
  readonly resources: readonly string[]
  readonly operations: readonly Operation[]
}

/** Requests that fail closed. If it names a rule, they do so only while the chart's settings let that rule deny. */
export interface Claim extends Expressions, Partial<Pick<Rule, 'policy' | 'action' | 'onError'>> {
  readonly rule?: string
  readonly rules: readonly ResourceRule[]
}

// The API server fails an expression at 1,000,000, and a webhook's conditions at 2,500,000. A request meets one
// derived condition, and the claims.
const MAX_COST = 900_000

// Nobody could read a longer one.
const MAX_CHARACTERS = 3000

// A webhook may have 64, and the chart has a few of its own.
const MAX_CONDITIONS = 55

const MAX_NAME_START = 30

export function matchConditions(reasons: readonly Reason[]): MatchCondition[] {
  const named = reasons.map(({ request }) => request).filter(({ resource }) => !resource.includes('*'))
  const cells = sortedGroups(named, ({ resource, operation }) => [resource, operation]).flatMap(([request]) => {
    const expressions = expressionsOf((variant) =>
      or(isOtherSubResource(request, reasons), anyOf(request, reasons, variant)),
    )
    return expressions.expression === ALWAYS.text ? [] : [{ ...request, expressions }]
  })
  const resources = sortedGroups(cells, ({ resource, expressions }) => [resource, JSON.stringify(expressions)]).map(
    (same) => ({ ...same[0], operations: same.map(({ operation }) => operation) }),
  )
  return sortedGroups(resources, ({ operations, expressions }) => [...operations, JSON.stringify(expressions)])
    .map((same) => {
      const [{ resource, operations, expressions }] = same
      const subject = resource.replace('/', '.').slice(0, MAX_NAME_START) + (same.length > 1 ? '-etc' : '')
      const name = [...operations, subject].join('-').toLowerCase()
      return { name, resources: same.map((one) => namesOf(one).plural), operations, ...expressions }
    })
    .sort((a, b) => Number(b.resources.includes('configmaps')) - Number(a.resources.includes('configmaps')))
    .slice(0, MAX_CONDITIONS)
}

/** A rule claims what it may fire on: of `always` in any case, and of `ifDenying` while it may deny. */
export function claimsOn(
  reasons: readonly RuleReason[],
  { ifDenying, always }: Readonly<Record<'ifDenying' | 'always', readonly Request[]>>,
): Claim[] {
  const among = (requests: readonly Request[]): RuleReason[] =>
    reasons.filter((reason) => requests.some((request) => overlap(request, reason.request)))
  const shared = sortedGroups(among(always), ({ request }) => [JSON.stringify(request)])
  const ofRules = sortedGroups(among(ifDenying), ({ rule, request }) => [
    rule.policy,
    rule.name,
    JSON.stringify(request),
  ])
  const claims = [
    ...shared.map((same) => ({ same, claimant: {} })),
    ...ofRules.map((same) => {
      const { policy, name, action, onError } = same[0].rule
      return { same, claimant: { policy, rule: name, action, onError } }
    }),
  ].map(({ same, claimant }) => ({
    request: same[0].request,
    claim: { ...claimant, ...expressionsOf((variant) => claimedBy(same, reasons, variant)) },
  }))
  return sortedGroups(claims, ({ claim }) => [JSON.stringify(claim)]).map((same) => ({
    ...same[0].claim,
    rules: toRules(same.map(({ request }) => request)),
  }))
}

/** The chart joins all claims in one expression, so those on one request share its limit. */
function claimedBy(own: readonly [Reason, ...Reason[]], all: readonly Reason[], variant: keyof Condition): Formula {
  const rivals = all.filter(({ request }) => overlap(request, own[0].request))
  const cost = rivals.reduce((sum, { condition }) => sum + condition[variant].cost, 0)
  return cost > MAX_COST ? ALWAYS : or(...own.map(({ condition }) => condition[variant]))
}

/** A formula is safe only on the kind that it was derived for, so a namesake in another group is sent. */
function anyOf(request: Request, reasons: readonly Reason[], variant: keyof Condition): Formula {
  const same = reasons.filter((reason) => overlapInAnyGroup(reason.request, request))
  const own = same.filter((reason) => overlap(reason.request, request))
  const otherGroups = new Set(same.filter((reason) => !own.includes(reason)).map((reason) => reason.request.group))
  return or(isOneOf('request.resource.group', [...otherGroups]), ...own.map(({ condition }) => condition[variant]))
}

/** Tells the request from those for the same resource that the webhook takes too. */
function isOtherSubResource(request: Request, reasons: readonly Reason[]): Formula {
  const { plural, subResource } = namesOf(request)
  const hasOne = test('has(request.subResource)')
  if (subResource !== '') return not(and(hasOne, isOneOf('request.subResource', [subResource])))
  const names = reasons
    .filter((reason) => reason.request.operation === request.operation)
    .map((reason) => namesOf(reason.request))
  return names.some((other) => [plural, '*'].includes(other.plural) && other.subResource !== '') ? hasOne : NEVER
}

function expressionsOf(formulaFor: (variant: keyof Condition) => Formula): Expressions {
  const textOf = (variant: keyof Condition): string => {
    const { text, cost } = formulaFor(variant)
    return text.length > MAX_CHARACTERS || cost > MAX_COST ? ALWAYS.text : text
  }
  const [asLoaded, anySettings] = [textOf('asLoaded'), textOf('anySettings')]
  const expression = asLoaded === ALWAYS.text ? anySettings : asLoaded
  return expression === anySettings ? { expression } : { expression, anySettings }
}
