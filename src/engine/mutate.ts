import { equals } from '../cel/convert.js'
import { EPHEMERAL_SUBRESOURCE, isInAddedContainer } from '../kube/ephemeral-containers.js'
import { formatPath, startsWith } from '../kube/field-path.js'
import { apiVersionOf, type Kind } from '../kube/kinds.js'
import { listAt, valueAt, type KubeObject } from '../kube/object.js'
import { formatFault } from '../kube/value-formats.js'
import type { Change } from '../manifests/edit/change.js'
import { compareWithSchema } from '../manifests/faults/schema-walk.js'
import { describeMismatch } from '../policy/source/mismatch.js'
import type { Hit, Rule } from '../policy/policy-set.js'
import type { Finding, PatchOperation } from './finding.js'
import { hasElement, hasWholeElement } from './list-elements.js'
import { patchFor } from './patch.js'
import type { Evaluation } from './evaluation.js'
import { templatePath } from '../kube/pod-spec.js'

// One patch may let an earlier rule fire, so rules run until none does. No sane chain is this long.
const MAX_PASSES = 8

// The API server refuses a request whose identity was changed on the way.
const FIXED_FIELDS = ['apiVersion', 'kind', 'metadata', 'metadata.name', 'metadata.namespace', 'metadata.uid']

export interface Mutation {
  readonly rule: Rule
  readonly hit: Hit
  readonly change: Change
  readonly operation: PatchOperation
}

export interface Mutated {
  readonly object: KubeObject
  readonly mutations: readonly Mutation[]
  /** The rules that were left out, since their patches cannot apply or never settle, with the reason. */
  readonly broken: ReadonlyMap<Rule, string>
}

type Wish = Pick<Hit, 'path' | 'value' | 'append'>

interface Broken {
  readonly rule: Rule
  readonly reason: string
}

/** Applies `mutate` rules until the object is one that they leave alone. */
export function mutate(evaluation: Evaluation, rules: readonly Rule[], object: KubeObject): Mutated {
  const broken = new Map<Rule, string>()
  for (;;) {
    const outcome = settle(
      evaluation,
      rules.filter((rule) => !broken.has(rule)),
      object,
    )
    if ('mutations' in outcome) return { broken, ...outcome }
    broken.set(outcome.rule, outcome.reason)
  }
}

function settle(
  evaluation: Evaluation,
  rules: readonly Rule[],
  original: KubeObject,
): Omit<Mutated, 'broken'> | Broken {
  const { kind, request } = evaluation
  const mutations: Mutation[] = []
  const writers = new Map<string, Rule>()
  let object = original
  for (let pass = 1; ; pass++) {
    const before = object
    for (const rule of rules) {
      for (const hit of evaluation.run(rule, { object, oldObject: request.oldObject })?.hits ?? []) {
        if (hit.action === 'warn' || holds(object, kind, hit) || reasonNotToPatch(evaluation, hit) !== undefined)
          continue
        const change = changeFor(object, hit)
        const field = formatPath(change.path)
        const earlier = writers.get(field)
        if (earlier !== undefined && earlier !== rule) {
          return { rule, reason: `it sets ${field}, which ${earlier.policy}/${earlier.name} sets to another value` }
        }
        if (earlier !== undefined || pass > MAX_PASSES)
          return { rule, reason: `it never settles on a value for ${field}` }
        const patched = FIXED_FIELDS.includes(field) ? undefined : patchFor(object, change.path, change.value)
        if (patched === undefined) return { rule, reason: `${field || 'the whole object'} cannot be set` }
        const misfit = schemaFault(kind, change)
        if (misfit !== undefined) return { rule, reason: misfit }
        writers.set(field, rule)
        mutations.push({ rule, hit, change, operation: patched.operation })
        object = patched.object
      }
    }
    if (object === before) return { object, mutations }
  }
}

/** What a hit or a finding asks for. An element goes at the end of the list as it is in this object. */
export function changeFor(object: KubeObject, { path, value = null, append }: Wish): Change {
  return append === undefined ? { path, value } : { path: [...path, listAt(object, ...path).length], value: append }
}

/** A patch that the API server cannot decode, or finds invalid, fails the request even where the webhook fails open. */
function schemaFault(kind: Kind, { path, value }: Change): string | undefined {
  const alone =
    patchFor(
      {},
      path.map((step) => (typeof step === 'number' ? 0 : step)),
      value,
    )?.object ?? {}
  let invalid: string | undefined
  const { wrongTypes } = compareWithSchema({ ...alone, apiVersion: apiVersionOf(kind) }, kind, (text, _, place) => {
    invalid ??= formatFault(place, text)
  })
  return describeMismatch({ unknownFields: [], wrongTypes })?.reason ?? invalid
}

/** Whether the object already has the value or the element that a hit asks for. */
export function holds(object: KubeObject | null, kind: Kind, { path, value, append }: Wish): boolean {
  if (append !== undefined) return hasElement(object, kind, path, append)
  const current = valueAt(object, path)
  return current === undefined || value === undefined ? value === null : equals(current, value)
}

export function reasonNotToPatch({ kind, request }: Evaluation, hit: Hit): Finding['softened'] {
  const template = templatePath(kind)
  // Patching a template turns a label edit into a rollout, and makes a Deployment spawn ReplicaSets without end.
  if (template !== undefined && startsWith(hit.path, template)) return 'template'
  if (request.subResource === EPHEMERAL_SUBRESOURCE)
    return isInAddedContainer(request, hit.path) ? undefined : 'not-patched'
  if (request.operation === 'CREATE') return undefined
  // Most fields cannot change, but one that was patched at creation must be patched again at each apply.
  const { oldObject } = request
  const wasPatched =
    hit.append === undefined ? holds(oldObject, kind, hit) : hasWholeElement(oldObject, kind, hit.path, hit.append)
  return wasPatched ? undefined : 'not-patched'
}
