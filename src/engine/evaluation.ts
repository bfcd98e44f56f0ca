import { BudgetExhausted, type Clock } from '../cel/meter.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import type { ClusterView } from '../kube/cluster-view.js'
import { formatPath } from '../kube/field-path.js'
import type { Kind } from '../kube/kinds.js'
import { stringAt } from '../kube/object.js'
import { allowanceOf, STEPS_PER_REQUEST } from '../policy/budget.js'
import type { Frame, Hit, PolicySet, Rule, RuleListener, Selection } from '../policy/policy-set.js'
import { SlotValues } from '../policy/slot-values.js'
import { OUT_OF_TIME, type Encounter, type Finding, type RuleError, type Skip } from './finding.js'
import { hasElement } from './list-elements.js'
import { kindOf, selectRules } from './rule-selection.js'

/** What a rule is given as `object` and `oldObject`. */
export type Subject = Pick<AdmissionRequest, 'object' | 'oldObject'>

/** What admission does with a hit, and why. */
export type Fate = Pick<Finding, 'outcome' | 'wouldBe' | 'softened' | 'sparedByDefault' | 'pods' | 'patch' | 'addedBy'>

/** What one rule made of one object. Of several errors or unknowns, the first stands for all. */
export class RuleResult implements RuleListener {
  hits: Hit[] = []
  error: string | undefined
  unknown: string | undefined

  isQuiet(): boolean {
    return this.hits.length === 0 && this.error === undefined && this.unknown === undefined
  }

  denials(rule: Rule): readonly Hit[] {
    const denials = this.hits.filter((hit) => (hit.action ?? rule.action) === 'deny')
    if (this.error === undefined || rule.onError !== 'deny') return denials
    const message = `The rule failed to run, and is set to deny when it does: ${this.error}`
    const fix =
      this.error === OUT_OF_TIME ? 'Make the object smaller.' : 'Ask the operator of Portcullis to mend the rule.'
    return [...denials, { path: [], message, fix, symptom: '' }]
  }

  hit(hit: Hit): void {
    this.hits.push(hit)
  }

  skip(reason: string): void {
    this.unknown ??= reason
  }

  fail(message: string): void {
    this.error ??= message
  }
}

/** One request on its way through the rules: its budget, and what has been found so far. */
export class Evaluation {
  readonly kind: Kind
  readonly selection: Selection
  readonly findings: Finding[] = []
  readonly skipped: Skip[] = []
  readonly errors: RuleError[] = []
  private remainingSteps = STEPS_PER_REQUEST
  private readonly inDryRunNamespace: boolean
  private readonly frames: Frame[] = []
  private current: Frame | undefined
  /** Reused until a rule writes in it, which few do. */
  private blankResult = new RuleResult()

  constructor(
    readonly request: AdmissionRequest,
    private readonly policies: PolicySet,
    private readonly view: ClusterView,
    private readonly now: number,
    private readonly clock: Clock | undefined,
  ) {
    this.kind = kindOf(request, policies)
    this.selection = selectRules(request, policies, now)
    this.inDryRunNamespace = policies.isDryRunNamespace(request.namespace)
  }

  /** Of another request to the same policies and cluster, with a budget of its own. */
  of(request: AdmissionRequest): Evaluation {
    return new Evaluation(request, this.policies, this.view, this.now, this.clock)
  }

  isDryRun(rule: Rule): boolean {
    return this.inDryRunNamespace || rule.mode === 'dry-run'
  }

  /** False if no rule with this guard can find anything. A guard that fails is left for its rules to report. */
  mayFire(guard: Rule['guard'], subject: Subject): boolean {
    if (guard === undefined) return true
    const frame = this.frameFor(subject)
    const allowance = this.allow(frame)
    try {
      return guard(frame)
    } catch {
      return true
    } finally {
      this.charge(frame, allowance)
    }
  }

  /** Runs a rule as if the request were for these objects. Undefined if the rule has nothing to say. */
  run(rule: Rule, subject: Subject): RuleResult | undefined {
    const frame = this.frameFor(subject)
    const allowance = this.allow(frame)
    const result = this.blankResult
    try {
      rule.run(frame, result)
    } catch (thrown) {
      if (thrown instanceof BudgetExhausted) result.fail(this.clock?.isLate ? OUT_OF_TIME : thrown.message)
      else result.fail(`internal error: ${String(thrown)}`)
    }
    this.charge(frame, allowance)
    if (result.isQuiet()) return undefined
    this.blankResult = new RuleResult()
    result.hits = result.hits
      .filter(({ path, append }) => append === undefined || !hasElement(subject.object, this.kind, path, append))
      .map((hit) => softenedByDoubt(hit, rule))
    if (result.hits.length > 1) result.hits = distinct(result.hits)
    return result
  }

  encounter(rule: Rule): Encounter {
    const { name, namespace, object } = this.request
    return {
      policy: rule.policy,
      rule: rule.name,
      kind: this.kind.kind,
      namespace: this.kind.namespaced ? namespace : '',
      name: name || stringAt(object, 'metadata', 'generateName'),
    }
  }

  addFinding(rule: Rule, hit: Hit, fate: Fate): void {
    const { action = rule.action, ...details } = hit
    const consequence = rule.consequence || (this.request.operation === 'DELETE' ? 'may not be deleted' : '')
    // An object that starts with a spread and then grows gets a hidden class of its own, which only a full GC frees.
    this.findings.push(
      Object.assign(this.encounter(rule), { action, ...fate, field: formatPath(hit.path), ...details, consequence }),
    )
  }

  addError(rule: Rule, message: string): void {
    this.errors.push({ ...this.encounter(rule), message, ...(rule.onError === 'ignore' && { ignored: true }) })
  }

  private allow(frame: Frame): number {
    return (frame.remainingSteps = allowanceOf(this.remainingSteps, this.clock))
  }

  private charge(frame: Frame, allowance: number): void {
    this.remainingSteps -= allowance - Math.max(frame.remainingSteps, 0)
  }

  private frameFor(subject: Subject): Frame {
    if (this.current === undefined || !isSame(this.current.request, subject)) {
      this.current = this.frames.find(({ request }) => isSame(request, subject)) ?? this.newFrame(subject)
    }
    return this.current
  }

  private newFrame(subject: Subject): Frame {
    const { object, oldObject } = subject
    const request = isSame(this.request, subject) ? this.request : { ...this.request, object, oldObject }
    const { kind, view, now, clock } = this
    const frame = {
      request,
      kind,
      view,
      now,
      slots: new SlotValues(this.policies.slots.count),
      remainingSteps: 0,
      clock,
    }
    this.frames.push(frame)
    return frame
  }
}

function isSame(a: Subject, b: Subject): boolean {
  return a.object === b.object && a.oldObject === b.oldObject
}

/** In doubt nothing is denied or patched, and the reader is told why. */
function softenedByDoubt({ doubt, ...hit }: Hit, { action }: Rule): Hit {
  if (!doubt) return hit
  return { ...hit, message: `${hit.message} ${doubt}`, action: action === 'note' ? 'note' : 'warn' }
}

/** A rule that does not read one of its loops says the same thing for each element. */
function distinct(hits: readonly Hit[]): Hit[] {
  const key = ({ path, message, value, append, action, auditAnnotation }: Hit): string =>
    JSON.stringify([path, message, value, append, action, auditAnnotation])
  return [...new Map(hits.map((hit) => [key(hit), hit])).values()]
}
