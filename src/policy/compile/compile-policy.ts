import { spend } from '../../cel/meter.js'
import { Failure } from '../../cel/values.js'
import { resourceRuleFor, type Operation } from '../../kube/admission-request.js'
import { EPHEMERAL_RESOURCE_RULE, EPHEMERAL_SUBRESOURCE } from '../../kube/ephemeral-containers.js'
import { hasKind, type Kind } from '../../kube/kinds.js'
import { listAt, valueAt, type JsonObject } from '../../kube/object.js'
import { WORKLOAD_KINDS } from '../../kube/pod-spec.js'
import { Code, type Site } from '../source/code.js'
import type { Compiler } from './compiler.js'
import type { Written } from '../source/documents.js'
import type { Faults } from '../source/faults.js'
import type { PolicyFile, RuleSpec } from '../source/formats.js'
import { resolveKinds } from '../source/kind-names.js'
import { lazy } from '../../kube/remembered.js'
import { gainOf } from './gain.js'
import { compilePlace, startsInPodSpec } from './place.js'
import { parseRuleName, type Frame, type Hit, type Policy, type Rule } from '../policy-set.js'
import { plainWordings } from './plain-wording.js'
import { compileGuard, compileRunner, stagesOf } from './rule-runner.js'
import { Names, type Loop, type Scope, type Step } from './scope.js'
import { compileText, compileValue, type CompileCode } from './template.js'
import { Uses } from './uses.js'

// A finding outlives its rule and is rendered several times, so the budget must bound how many there are.
const STEPS_PER_HIT = 100

/** The `for`, `let` and `when` of a policy or a rule. */
export interface Block {
  readonly scope: Scope
  readonly loops: readonly Loop[]
  readonly conditions: readonly Step[]
}

/** A rule with what the type checker and the loader need to know of it. */
export interface CompiledRule extends Rule {
  readonly kinds: readonly Kind[]
  /** Compiles all that the rule runs. */
  readonly uses: () => Uses
  readonly block: Block
  /** Its own and its policy's. */
  readonly steps: readonly Step[]
  readonly stages: () => readonly (Loop | Step)[]
  readonly field: Code | undefined
  /** Filled by `uses`. */
  readonly placeholders: readonly Code[]
  readonly spec: RuleSpec
  readonly site: Site
}

export interface CompiledPolicy extends Policy {
  readonly block: Block
  readonly rules: readonly CompiledRule[]
}

/** As in a library, an expression is compiled when something first asks for it. `compileWholePolicy` asks for all. */
export function compilePolicy(
  written: Written<PolicyFile>,
  params: JsonObject,
  compiler: Compiler,
  faults: Faults,
): CompiledPolicy {
  const { metadata, spec } = written.content
  const site = written.site.at('spec')
  const scope = compiler.library.scopeFor(written).child()
  scope.declare({ role: 'constant', name: 'params', value: params }, site.at('params'))
  const block = declareBlock(spec, scope, site)
  const compiledGuard = lazy(() => compileGuard(block.loops, block.conditions, compiler))
  const guard = (frame: Frame): boolean => compiledGuard()(frame)
  const ruleNames = new Names<RuleSpec>()
  const rules = faults.map(spec.rules.entries(), ([position, rule]) => {
    ruleNames.add(rule.name, rule, site.at('rules', position, 'name'))
    return { guard, ...compileRule(rule, site.at('rules', position), { written, block }, compiler) }
  })
  return {
    name: metadata.name,
    summary: spec.summary?.trim() ?? '',
    description: spec.description?.trim() ?? '',
    kinds: [...new Set(spec.rules.flatMap((rule) => rule.kinds ?? spec.kinds ?? []))],
    params,
    bundled: written.bundled,
    position: written.site.at('metadata', 'name').position,
    block,
    rules,
  }
}

export function compileWholePolicy({ block, rules }: CompiledPolicy, compiler: Compiler, faults: Faults): void {
  const compileSteps = ({ scope, conditions }: Block): unknown =>
    faults.map([...scope.steps(), ...conditions], (step) => compiler.step(step))
  compileSteps(block)
  faults.map(rules, (rule) => {
    compileSteps(rule.block)
    rule.uses()
  })
}

function declareBlock(spec: PolicyFile['spec'] | RuleSpec, scope: Scope, site: Site): Block {
  const loops = scope.declareLoops(spec.for, site.at('for'))
  scope.declareSteps(spec.let, site.at('let'))
  const conditions = spec.when === undefined ? [] : [scope.step('when', spec.when, site.at('when'))]
  return { scope, loops, conditions }
}

function compileRule(
  spec: RuleSpec,
  site: Site,
  policy: { readonly written: Written<PolicyFile>; readonly block: Block },
  compiler: Compiler,
): CompiledRule {
  const shared = policy.written.content.spec
  const siteOf = (key: 'kinds' | 'operations' | 'symptom' | 'doubt'): Site =>
    (key in spec ? site : policy.written.site.at('spec')).at(key)
  const kindNames = spec.kinds ?? shared.kinds
  if (kindNames === undefined) throw site.error('Give "kinds" on this rule or on its policy.')
  const kinds = resolveKinds(kindNames, policy.block.scope.vocabulary.kinds, siteOf('kinds'))
  requireFieldAndValue(spec, site)
  const operations: readonly Operation[] = spec.operations ?? shared.operations ?? ['CREATE', 'UPDATE']
  if (spec.action === 'mutate' && operations.includes('DELETE')) {
    throw siteOf('operations').error(
      `A deletion cannot be patched. Give the rule "${spec.name}" operations without DELETE.`,
    )
  }

  const block = declareBlock(spec, policy.block.scope.child(), site)
  const loops = [...policy.block.loops, ...block.loops]
  const conditions = [...policy.block.conditions, ...block.conditions]
  const uses = new Uses()
  const placeholders: Code[] = []
  const compileCode: CompileCode = (code) => {
    placeholders.push(code)
    return compiler.body(code, block.scope, uses)
  }
  const field = spec.field === undefined ? undefined : new Code(spec.field, site.at('field'))
  const symptom = spec.symptom ?? shared.symptom ?? ''
  const doubt = spec.doubt ?? shared.doubt ?? ''
  if (doubt !== '' && !doubt.includes('${')) {
    throw siteOf('doubt').error("A doubt is a template, and this one always holds. Write ${condition ? 'Why.' : ''}.")
  }
  const valueKey = valueKeyOf(spec)
  const written = spec[valueKey]
  const makeHit = lazy(() =>
    hitMaker(spec, {
      path: field === undefined ? () => [] : compilePlace(field, block.scope, compiler, uses),
      value: written === undefined ? () => undefined : compileValue(written, site.at(valueKey), compileCode),
      message: compileText(spec.message, site.at('message'), compileCode),
      fix: compileText(spec.fix ?? '', site.at('fix'), compileCode),
      symptom: compileText(symptom, siteOf('symptom'), compileCode),
      doubt: compileText(doubt, siteOf('doubt'), compileCode),
    }),
  )
  const runner = lazy(() => {
    for (const step of [...loops.map(({ list }) => list), ...conditions]) uses.include(compiler.step(step).uses)
    return compileRunner(loops, conditions, (frame) => makeHit()(frame), compiler)
  })
  const allUses = lazy(() => {
    runner()
    makeHit()
    compiler.subjects.push({ uses, kinds })
    return uses
  })

  // A rule that never sees the workload can only hold its Pods to account.
  const judgesWorkloads = WORKLOAD_KINDS.every((kind) => kinds.includes(kind))
  const controllerMade = spec.controllerMade ?? shared.controllerMade ?? (judgesWorkloads ? 'spare' : 'judge')
  const existing = spec.existing ?? shared.existing
  const seesDebugging = (): boolean =>
    operations.includes('UPDATE') && kinds.some(({ id }) => id === 'Pod') && allUses().ephemeralContainers
  return {
    policy: policy.written.content.metadata.name,
    name: spec.name,
    action: spec.action,
    mode: 'enforce',
    consequence: spec.consequence ?? shared.consequence ?? '',
    formsOf: (text) => plainWordings(text === 'symptom' ? symptom : (spec[text] ?? ''), site, block.scope),
    files: () => allUses().files(),
    steps: [...policy.block.scope.steps(), ...block.scope.steps(), ...conditions],
    onError: spec.onError ?? shared.onError ?? 'warn',
    sparesExisting: existing !== 'judge',
    sparesByDefault: existing === undefined && !policy.written.bundled,
    sparesTerminating: true,
    seesDeletedObject: true,
    sparesControllerMade: controllerMade === 'spare',
    mirroredBy: spec.mirroredBy?.map(parseRuleName),
    replaces: spec.replaces?.map(parseRuleName),
    judgesRequest: () => allUses().userInfo || (existing === 'judge' && allUses().roots.has('oldObject')),
    clusterKinds: () => allUses().clusterKinds(),
    resourceRules: () => [
      ...kinds.map((kind) => resourceRuleFor(kind, operations)),
      ...(seesDebugging() ? [EPHEMERAL_RESOURCE_RULE] : []),
    ],
    writesPodSpec: spec.action === 'mutate' && field !== undefined && startsInPodSpec(field.expression, block.scope),
    position: site.position,
    appliesTo: ({ kind, operation, subResource }) =>
      operations.includes(operation) &&
      (!subResource || (subResource === EPHEMERAL_SUBRESOURCE && seesDebugging())) &&
      hasKind(kinds, kind),
    run: (frame, listener) => runner()(frame, listener),
    uses: allUses,
    stages: () => stagesOf(loops, conditions, compiler),
    ...{ kinds, block, field, placeholders, spec, site },
  }
}

/** The key under which a rule says what belongs at its field. */
export function valueKeyOf({ append }: RuleSpec): 'value' | 'append' {
  return append === undefined ? 'value' : 'append'
}

function requireFieldAndValue(spec: RuleSpec, site: Site): void {
  const { action, field, value, append } = spec
  if (value !== undefined && append !== undefined) {
    throw site.at('append').error('Give "value" to set the field or "append" to add to it, not both.', 'key')
  }
  if (append === null) throw site.at('append').error('"append" needs an element.', 'key')
  if (action === 'mutate' && (field === undefined || (value ?? append) === undefined)) {
    throw site.at('action').error('A mutate rule needs a "field" and a "value", or an element to "append".')
  }
  if (field !== undefined) return
  if (value !== undefined) throw site.at('value').error('A "value" needs a "field".', 'key')
  if (append !== undefined) throw site.at('append').error('"append" needs a "field" that names the list.', 'key')
}

type HitParts = {
  readonly [Key in 'path' | 'value' | 'message' | 'fix' | 'symptom' | 'doubt']: (frame: Frame) => Hit[Key] | Failure
}

function hitMaker({ action, append }: RuleSpec, parts: HitParts): (frame: Frame) => Hit | Failure | undefined {
  return (frame) => {
    spend(frame, STEPS_PER_HIT)
    const value = parts.value(frame)
    if (value instanceof Failure) return value
    if (value === undefined && action === 'mutate') return undefined
    const path = parts.path(frame)
    if (path instanceof Failure) return path
    const message = parts.message(frame)
    if (message instanceof Failure) return message
    const fix = parts.fix(frame)
    if (fix instanceof Failure) return fix
    const symptom = parts.symptom(frame)
    if (symptom instanceof Failure) return symptom
    const doubt = parts.doubt(frame)
    if (doubt instanceof Failure) return doubt
    const { object } = frame.request
    if (append === undefined)
      return { path, message, fix, symptom, doubt, value, ...gainOf(valueAt(object, path), value) }
    // The engine searches the list for the element.
    spend(frame, listAt(object, ...path).length)
    return { path, message, fix, symptom, doubt, append: value }
  }
}
