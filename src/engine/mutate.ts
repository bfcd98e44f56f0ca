import { equals } from '../cel/convert.js'
import { EPHEMERAL_SUBRESOURCE, isInAddedContainer } from '../kube/ephemeral-containers.js'
import { formatPath, startsWith } from '../kube/field-path.js'
import { apiVersionOf, type Kind } from '../kube/kinds.js'
import { valueAt, type Json, type KubeObject } from '../kube/object.js'
import { podPath } from '../kube/pod-spec.js'
import { formatFault } from '../kube/value-formats.js'
import { compareWithSchema } from '../manifests/faults/schema-walk.js'
import { describeMismatch } from '../policy/source/mismatch.js'
import type { Hit, Rule } from '../policy/policy-set.js'
import type { Finding, PatchOperation } from './finding.js'
import { patchFor } from './patch.js'
import type { Evaluation } from './evaluation.js'

// One patch may let an earlier rule fire, so rules run until none does. No sane chain is this long.
const MAX_PASSES = 8

// The API server refuses a request whose identity was changed on the way.
const FIXED_FIELDS = ['apiVersion', 'kind', 'metadata', 'metadata.name', 'metadata.namespace', 'metadata.uid']

export interface Mutation {
  readonly rule: Rule
  readonly hit: Hit
  readonly operation: PatchOperation
}

export interface Mutated {
  readonly object: KubeObject
  readonly mutations: readonly Mutation[]
  /** The rules that were left out, since their patches cannot apply or never settle, with the reason. */
  readonly broken: ReadonlyMap<Rule, string>
}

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
    if ('mutations' in outcome) return { ...outcome, broken }
    broken.set(outcome.rule, outcome.reason)
  }
}

function settle(
  evaluation: Evaluation,
  rules: readonly Rule[],
  original: KubeObject,
): Omit<Mutated, 'broken'> | Broken {
  const mutations: Mutation[] = []
  const writers = new Map<string, Rule>()
  let object = original
  for (let pass = 1; ; pass++) {
    const before = object
    for (const rule of rules) {
      for (const hit of evaluation.run(rule, object)?.hits ?? []) {
        if (hit.action === 'warn' || holds(object, hit) || reasonNotToPatch(evaluation, hit) !== undefined) continue
        const field = formatPath(hit.path)
        const earlier = writers.get(field)
        if (earlier !== undefined && earlier !== rule) {
          return { rule, reason: `it sets ${field}, which ${earlier.policy}/${earlier.name} sets to another value` }
        }
        if (earlier !== undefined || pass > MAX_PASSES)
          return { rule, reason: `it never settles on a value for ${field}` }
        const patched = FIXED_FIELDS.includes(field) ? undefined : patchFor(object, hit.path, hit.value as Json)
        if (patched === undefined) return { rule, reason: `${field || 'the whole object'} cannot be set` }
        const misfit = schemaFault(evaluation.kind, hit)
        if (misfit !== undefined) return { rule, reason: misfit }
        writers.set(field, rule)
        mutations.push({ rule, hit, operation: patched.operation })
        object = patched.object
      }
    }
    if (object === before) return { object, mutations }
  }
}

/** A patch that the API server cannot decode, or finds invalid, fails the request even where the webhook fails open. */
function schemaFault(kind: Kind, { path, value = null }: Hit): string | undefined {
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

/** Whether the object already has the value that a hit asks for. */
export function holds(object: KubeObject | null, { path, value }: Hit): boolean {
  const current = valueAt(object, path)
  return current === undefined || value === undefined ? value === null : equals(current, value)
}

export function reasonNotToPatch({ kind, request }: Evaluation, hit: Hit): Finding['softened'] {
  const pod = podPath(kind)
  // Patching a template turns a label edit into a rollout, and makes a Deployment spawn ReplicaSets without end.
  if (pod !== undefined && pod.length > 0 && startsWith(hit.path, pod)) return 'template'
  if (request.subResource === EPHEMERAL_SUBRESOURCE)
    return isInAddedContainer(request, hit.path) ? undefined : 'not-patched'
  // Most fields cannot change, but one that was patched at creation must be patched again at each apply.
  return request.operation === 'CREATE' || holds(request.oldObject, hit) ? undefined : 'not-patched'
}
