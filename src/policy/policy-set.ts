import type { Meter } from '../cel/meter.js'
import type { AdmissionRequest, ResourceRule } from '../kube/admission-request.js'
import type { ClusterNeeds, ClusterView, IndexDefinition } from '../kube/cluster-view.js'
import type { FieldPath } from '../kube/field-path.js'
import type { Kind, KindRegistry } from '../kube/kinds.js'
import type { Json } from '../kube/object.js'
import type { SourcePosition } from '../manifests/input-error.js'
import type { SlotValues } from './slot-values.js'

/** The policy name under which `check` reports faults that never reach a webhook. */
export const FILE_CHECKS_POLICY = 'manifest'

export type Action = 'deny' | 'warn' | 'note' | 'mutate'
export type Mode = 'enforce' | 'dry-run'

/** The state of one pass over one object. Rules of a pass share it, so a binding is computed once. */
export interface Frame extends Meter {
  readonly request: AdmissionRequest
  readonly kind: Kind
  readonly view: ClusterView
  /** Milliseconds since the epoch. Absent where an index is computed. */
  readonly now?: number | undefined
  /** Values of lazy bindings, by the slot that each was given at load. */
  readonly slots: SlotValues
}

/** One place where a rule fires. */
export interface Hit {
  readonly path: FieldPath
  readonly message: string
  readonly fix: string
  readonly symptom: string
  readonly value?: Json
  /** What the value adds, if it is a list or a map that keeps all that the field has. */
  readonly gain?: Json
  /** In place of a value: the element that belongs in the list at the path. */
  readonly append?: Json
  /** In place of the rule's: a native binding may both deny and audit. */
  readonly action?: 'deny' | 'warn' | 'note'
  /** Why the rule may be wrong about this place; empty or absent if it is certain. */
  readonly doubt?: string
  /** A key and value for the API server's audit log. */
  readonly auditAnnotation?: { readonly key: string; readonly value: string }
}

export interface RuleListener {
  hit(hit: Hit): void
  /** The rule ended unknown. */
  skip(reason: string): void
  fail(message: string): void
}

/** The part of a request that decides which rules are tried at all. */
export interface Target extends Pick<AdmissionRequest, 'operation' | 'resource' | 'subResource'> {
  readonly kind: Kind
  /** One of Kubernetes' controllers makes it. */
  readonly isByController?: boolean
}

export interface RuleName {
  readonly policy: string
  readonly name: string
}

/** From `policy/rule`. */
export function parseRuleName(written: string): RuleName {
  const [policy = '', name = ''] = written.split('/')
  return { policy, name }
}

/** A rule as the engine runs it, whichever format it was written in. */
export interface Rule extends RuleName {
  readonly action: Action
  readonly mode: Mode
  /** Completes "Deployment shop/web ..." at the head of a denial; may be empty. */
  readonly consequence: string
  /** The forms of one of its texts, in plain words and without an object. */
  readonly formsOf?: (text: 'message' | 'fix' | 'symptom') => string[]
  /** The files of the expressions and tables that it reaches. */
  readonly files?: () => readonly string[]
  /** What a failure of the rule does to the request; `warn` admits it, and `ignore` lets a check pass as well. */
  readonly onError: 'ignore' | 'warn' | 'deny'
  /** No denial for a fault that the old object has too. */
  readonly sparesExisting: boolean
  /** It is an author's, and says nothing of `existing`, so its author may not know that there is a choice. */
  readonly sparesByDefault?: boolean
  /** No denial for an object that is being deleted, whose finalizers could then not be removed. */
  readonly sparesTerminating?: boolean
  /** On DELETE its `object` is the object being deleted. A native policy's is null, as at the API server. */
  readonly seesDeletedObject?: boolean
  /** Not run on what Kubernetes' controllers make from a workload or clean up, except to patch a Pod. */
  readonly sparesControllerMade: boolean
  /** Rules that tell of the same fault at a neighbour. It is enough for one of two such rules to name the other. */
  readonly mirroredBy?: readonly RuleName[]
  /** Retired rules that told of this fault at the change that causes it. A config may still name them. */
  readonly replaces?: readonly RuleName[]
  /** The operator has turned off a rule that this one `replaces`, and so wants no word of this fault at a change. */
  readonly isQuietAtChanges?: boolean
  /** The kinds of the cluster that it reads, directly or through libraries. */
  readonly clusterKinds: () => readonly Kind[]
  /** Whether it judges who makes a request or what an edit changes, which a stored object does not tell. */
  readonly judgesRequest: () => boolean
  /** The requests that a webhook must be sent for it. */
  readonly resourceRules: () => readonly ResourceRule[]
  /** Its `field` is certain to lie in the pod spec, so as a `mutate` rule it can patch nothing but a Pod. */
  readonly writesPodSpec?: boolean
  readonly position: SourcePosition
  /** Shared by the rules of a policy. False says that none of them can find anything. May throw `BudgetExhausted`. */
  readonly guard?: (frame: Frame) => boolean
  appliesTo(target: Target): boolean
  /** May throw `BudgetExhausted`. */
  run(frame: Frame, listener: RuleListener): void
}

export function mayDeny({ action, onError }: Rule): boolean {
  return action === 'deny' || onError === 'deny'
}

/** Whether the rule leaves alone what Kubernetes' controllers do with objects of the kind. */
export function sparesControllers({ sparesControllerMade, action }: Rule, kind: Kind): boolean {
  return sparesControllerMade && !(kind.id === 'Pod' && action === 'mutate')
}

export function rulesOf({ policies }: Pick<PolicySet, 'policies'>): Rule[] {
  return policies.flatMap(({ rules }) => rules)
}

/** Neighbouring rules that share a guard and see the same objects. */
export interface RuleGroup {
  readonly guard: Rule['guard']
  readonly rules: readonly [Rule, ...Rule[]]
}

/** Some rules, in the order in which they run. Those that may deny come first, for the first claim on the budget. */
export interface Selection {
  readonly rules: readonly Rule[]
  readonly groups: readonly RuleGroup[]
  readonly mutating: readonly Rule[]
}

export interface Policy {
  readonly name: string
  readonly summary: string
  readonly description: string
  /** As its author wrote them. */
  readonly kinds: readonly string[]
  readonly params: Readonly<Record<string, Json>>
  readonly bundled: boolean
  readonly position: SourcePosition
  readonly rules: readonly Rule[]
}

export interface Exemption {
  /** Milliseconds since the epoch. */
  readonly expires: number | undefined
  covers(rule: RuleName, request: AdmissionRequest): boolean
}

/** Something that loads, but is unlikely to be what was meant. */
export interface Notice {
  readonly message: string
  readonly position: SourcePosition
}

/** Everything that was loaded, compiled and with the operator's settings applied. Never changed; only replaced. */
export interface PolicySet {
  /** The enabled ones, by name. */
  readonly policies: readonly Policy[]
  /** Rules that are gone, which a config may still name. */
  readonly retiredRules: readonly RuleName[]
  readonly kinds: KindRegistry
  /** Reading it compiles every rule. */
  readonly needs: ClusterNeeds
  /** The indexes of `needs` and maybe more, known without compiling a bundled rule. */
  readonly possibleIndexes: readonly IndexDefinition[]
  /** The mode of policies that have none of their own. */
  readonly mode: Mode
  readonly exemptions: readonly Exemption[]
  /** What loaded but deserves a word, such as a native policy with no binding. */
  readonly notices: readonly Notice[]
  /** Slots grow in number as expressions are compiled. */
  readonly slots: { readonly count: number }
  /** The rules of `policies` that apply. Whoever replaces those must replace this too. */
  readonly selectionFor: (target: Target) => Selection
  isDryRunNamespace(namespace: string): boolean
}
