// Why the API server would have to call: for a rule, or to tell what a change breaks.
import { CONTROLLER_USERS } from '../engine/template-pod.js'
import type { Kind } from '../kube/kinds.js'
import { templatePath } from '../kube/pod-spec.js'
import { USERNAME, type Setting } from '../policy/conditions/fields.js'
import { ALWAYS, and, isOneOf, NEVER, not, or, relation, test, type Formula } from '../policy/conditions/formula.js'
import { ruleCondition } from '../policy/conditions/rule-condition.js'
import { updateCondition } from '../policy/conditions/update-condition.js'
import { sparesControllers, type PolicySet, type Rule } from '../policy/policy-set.js'
import { namesOf, overlap, requestsIn, type Request } from './requests.js'

/** `anySettings` holds whatever the config makes of params and tables. */
export interface Condition {
  readonly asLoaded: Formula
  readonly anySettings: Formula
}

interface ChangeReason {
  readonly request: Request
  readonly condition: Condition
}

export interface RuleReason extends ChangeReason {
  readonly rule: Rule
  /** It is a bundled rule for ConfigMaps, and so is sent only those that seem to be a controller's. */
  readonly needsSuggestion: boolean
}

export type Reason = ChangeReason | RuleReason

/** The chart puts its test for a controller's ConfigMap here. No derived text has such brackets. */
const IS_SUGGESTED = test('‹suggested›', 50_000)

// Old controllers hold their elections in a ConfigMap without data, and write to it every few seconds.
const HAS_DATA = or(test('has(object.data)'), test('has(oldObject.data)'))

const BY_CONTROLLER = isOneOf(USERNAME, [...CONTROLLER_USERS])

export function reasonsToCall(policies: PolicySet, changes: readonly Request[]): Reason[] {
  const rules = policies.policies.flatMap(({ rules, bundled }) => rules.map((rule) => ({ rule, bundled })))
  const patchesPods = rules.some(
    ({ rule }) => rule.action === 'mutate' && rule.resourceRules().some(({ resources }) => resources.includes('pods')),
  )
  const ofRules = rules.flatMap(({ rule, bundled }) =>
    requestsIn(rule.resourceRules()).map((request): RuleReason => {
      const needsSuggestion = bundled && isConfigMap(request)
      const asked: Setting['asked'] = new Set()
      const variant = (trustsSettings: boolean): Formula => {
        const mayFire = conditionOfRule(rule, request, { patchesPods, trustsSettings, asked })
        return needsSuggestion
          ? and(IS_SUGGESTED, request.operation === 'UPDATE' ? HAS_DATA : ALWAYS, mayFire)
          : mayFire
      }
      const asLoaded = variant(true)
      const anySettings = asked.has('trustsSettings') ? variant(false) : asLoaded
      return { rule, request, needsSuggestion, condition: { asLoaded, anySettings } }
    }),
  )
  const ofChanges = changes.map((request) => {
    const mayBreak = and(isConfigMap(request) ? IS_SUGGESTED : ALWAYS, conditionOfChange(request, policies))
    return { request, condition: { asLoaded: mayBreak, anySettings: mayBreak } }
  })
  return [...ofRules, ...ofChanges]
}

/** Whether some of these requests would be sent for what they break, though no rule could fire on them. */
export function isSentOnlyForChanges(request: Request, reasons: readonly Reason[]): boolean {
  const same = reasons.filter((reason) => overlap(reason.request, request))
  const formulasOf = (some: readonly Reason[]): Formula[] => some.map(({ condition }) => condition.asLoaded)
  const judged = or(...formulasOf(same.filter((reason) => 'rule' in reason)))
  return or(judged, ...formulasOf(same.filter((reason) => !('rule' in reason)))).text !== judged.text
}

function isConfigMap({ group, resource }: Request): boolean {
  return group === '' && resource === 'configmaps'
}

function kindOf({ group, resource }: Request, kinds: readonly Kind[]): Kind | undefined {
  return kinds.find((kind) => kind.group === group && kind.plural === resource)
}

function conditionOfRule(
  rule: Rule | (Rule & { readonly kinds: readonly Kind[] }),
  request: Request,
  { patchesPods, ...setting }: Pick<Setting, 'trustsSettings' | 'asked'> & { readonly patchesPods: boolean },
): Formula {
  const kind = 'kinds' in rule ? kindOf(request, rule.kinds) : undefined
  if (kind === undefined) return ALWAYS
  const hasPatchedTemplate = patchesPods && templatePath(kind) !== undefined
  const sentBy = (username?: string): Formula =>
    ruleCondition(rule, { ...setting, kind, operation: request.operation, username, hasPatchedTemplate })
  const isSpared = sparesControllers(rule, kind)
  const ofOthers = sentBy()
  if (!isSpared && !setting.asked.has('username')) return ofOthers
  const ofControllers = isSpared ? NEVER : or(...[...CONTROLLER_USERS].map(sentBy))
  if (ofControllers.text === ofOthers.text) return ofOthers
  // Naming the controllers is long, and gains nothing where their requests are sent anyway.
  return ofControllers === ALWAYS ? ofOthers : or(and(not(BY_CONTROLLER), ofOthers), ofControllers)
}

/** What `mayBreak` asks, and whether the view would change. */
function conditionOfChange(request: Request, { needs }: PolicySet): Formula {
  if (request.operation === 'CREATE') return not(BY_CONTROLLER)
  if (namesOf(request).subResource !== '')
    return and(not(BY_CONTROLLER), relation('object.spec', '!=', 'oldObject.spec'))
  const kind = kindOf(request, needs.kinds)
  const changesView = request.operation === 'UPDATE' && kind !== undefined ? updateCondition(kind, needs) : ALWAYS
  return and(not(BY_CONTROLLER), not(test('has(oldObject.metadata.deletionTimestamp)')), changesView)
}
