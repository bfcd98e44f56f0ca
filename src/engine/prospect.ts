import { withDefaults } from '../kube/defaults.js'
import type { KubeObject } from '../kube/object.js'
import type { Rule } from '../policy/policy-set.js'
import { isAddition } from './additions.js'
import type { Evaluation, Subject } from './evaluation.js'
import { mutate, type Mutation } from './mutate.js'
import { patchFor } from './patch.js'
import { podCreationOf } from './template-pod.js'
import { templatePath } from '../kube/pod-spec.js'

/** What will come of a request, which is what rules judge: the patched object, with a template as its Pods will be. */
export class Prospect implements Subject {
  readonly object: KubeObject | null
  /** Its template has its Pods' patches too, so that a rule that compares the two sees only the user's change. */
  readonly oldObject: KubeObject | null
  /** An update that changes nothing, whose faults are the old ones. */
  readonly unchanged: Subject
  /** The patches that add an element or a whole map or list. */
  readonly additions: readonly Mutation[]
  private readonly deleted: Subject
  private readonly template: PatchedTemplate

  /** `stored` has the `mutations`. `podRules` are the `mutate` rules that count for a template's Pods. */
  constructor(
    private readonly evaluation: Evaluation,
    stored: KubeObject | null,
    mutations: readonly Mutation[],
    podRules: (rule: Rule) => boolean,
  ) {
    this.template = patchTemplate(evaluation, stored, podRules)
    this.additions = [...mutations, ...this.template.mutations].filter(isAddition)
    this.object = this.defaulted(this.template.object, this.additions)
    const old = patchTemplate(evaluation, evaluation.request.oldObject, podRules)
    this.oldObject = this.defaulted(old.object, old.mutations.filter(isAddition))
    this.deleted = { object: evaluation.request.oldObject, oldObject: evaluation.request.oldObject }
    this.unchanged = { object: this.oldObject, oldObject: this.oldObject }
  }

  /** A `mutate` rule sees the template as it will find the Pod, before its own patches, and so still warns of them. */
  subjectFor(rule: Rule): Subject {
    if (this.object === null && rule.seesDeletedObject === true) return this.deleted
    if (rule.action !== 'mutate') return this
    const { before, object } = this.template
    return { object: before.get(rule) ?? object, oldObject: this.evaluation.request.oldObject }
  }

  patchesPods(rule: Rule): boolean {
    return this.template.before.has(rule)
  }

  /** The API server fills in the defaults of what was added, and rules count on them. */
  private defaulted(object: KubeObject | null, additions: readonly Mutation[]): KubeObject | null {
    const { kind, request } = this.evaluation
    return object === null || additions.length === 0 ? object : withDefaults(object, kind, request.namespace)
  }
}

interface PatchedTemplate {
  readonly object: KubeObject | null
  /** Their changes have paths in the workload. */
  readonly mutations: readonly Mutation[]
  /** The workload before each rule's first patch. */
  readonly before: ReadonlyMap<Rule, KubeObject>
}

/** Puts the template's Pod through `/mutate`, as its controller will, and copies the patches into the template. */
function patchTemplate(
  evaluation: Evaluation,
  workload: KubeObject | null,
  counts: (rule: Rule) => boolean,
): PatchedTemplate {
  const template = templatePath(evaluation.kind)
  const mutations: Mutation[] = []
  const before = new Map<Rule, KubeObject>()
  if (workload === null || template === undefined) return { object: workload, mutations, before }

  const request = podCreationOf(workload, evaluation.kind, evaluation.request)
  const ofPod = evaluation.of(request)
  let object = workload
  for (const mutation of mutate(ofPod, ofPod.selection.mutating.filter(counts), request.object).mutations) {
    const change = { ...mutation.change, path: [...template, ...mutation.change.path] }
    if (!before.has(mutation.rule)) before.set(mutation.rule, object)
    object = patchFor(object, change.path, change.value)?.object ?? object
    mutations.push({ ...mutation, change })
  }
  return { object, mutations, before }
}
