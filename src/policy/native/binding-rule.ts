import { Failure, Unknown } from '../../cel/values.js'
import type { SourcePosition } from '../../manifests/input-error.js'
import type { Frame, Hit, Rule, RuleListener } from '../policy-set.js'
import type { BindingSpec, PolicySpec } from './formats.js'
import { Inputs } from './inputs.js'
import { Matcher, mayMatch, readsNamespaces } from './matching.js'
import { NAMESPACE } from './namespace.js'
import { collectParams, whyNotInstalled, type ParamKind } from './params.js'
import type { Outcomes, Validator } from './validator.js'

interface NativePolicy {
  readonly name: string
  readonly spec: PolicySpec
  readonly paramKind: ParamKind | undefined
  readonly validator: Validator
}

export interface Binding {
  readonly name: string
  readonly spec: BindingSpec
  readonly position: SourcePosition
}

/** A policy as one binding applies it. */
export function bindingRule(policy: NativePolicy, binding: Binding): Rule {
  const { matchConstraints } = policy.spec
  const { matchResources = {}, paramRef, validationActions } = binding.spec
  // As in Kubernetes, `params` is null unless the policy has a kind and the binding a reference.
  const paramKind = paramRef && policy.paramKind
  const policyMatcher = new Matcher(matchConstraints)
  const bindingMatcher = new Matcher(matchResources)
  const needsNamespaces = policy.validator.readsNamespace || [matchConstraints, matchResources].some(readsNamespaces)

  const runWithEachParam = (frame: Frame, version: string, outcomes: Outcomes): void => {
    const allParams = paramRef && paramKind ? collectParams(paramKind, paramRef, frame) : [null]
    if (allParams instanceof Failure) {
      if (allParams instanceof Unknown) outcomes.unknown(allParams.message)
      else outcomes.fault(`failed to configure binding: ${allParams.message}`)
      return
    }
    const inputs = Inputs.of(frame).convertedTo(version)
    for (const params of allParams) {
      const { remainingSteps, clock } = frame
      const activation = { inputs, params, variables: [], hasMatched: false, remainingSteps, clock }
      policy.validator.run(activation, outcomes)
      frame.remainingSteps = activation.remainingSteps
    }
  }

  const run = (frame: Frame, listener: RuleListener): void => {
    const policyMatch = policyMatcher.match(frame)
    if (policyMatch === false) return
    const outcomes = new BindingOutcomes(policy.spec, binding.spec, listener)
    // The API server finds this before it looks at what the binding matches.
    const missingKind = policyMatch === true && policy.paramKind && whyNotInstalled(policy.paramKind, frame.view)
    if (missingKind) {
      outcomes.fault(`failed to configure policy: ${missingKind}`)
      return
    }
    const bindingMatch = bindingMatcher.match(frame)
    if (bindingMatch === false) return
    const unknown = [bindingMatch, policyMatch].find((match) => match instanceof Unknown)
    const version = unknown ?? policyMatcher.versionFor(frame)
    if (version instanceof Unknown) outcomes.unknown(version.message)
    else runWithEachParam(frame, version, outcomes)
  }

  return {
    policy: policy.name,
    name: binding.name,
    action: validationActions.includes('Deny') ? 'deny' : validationActions.includes('Warn') ? 'warn' : 'note',
    mode: 'enforce',
    consequence: '',
    onError: policy.spec.failurePolicy === 'Ignore' ? 'ignore' : validationActions.includes('Deny') ? 'deny' : 'warn',
    sparesExisting: false,
    sparesControllerMade: false,
    judgesRequest: () => /userInfo|oldObject/.test(JSON.stringify(policy.spec)),
    clusterKinds: () => [...(paramKind ? [paramKind.kind] : []), ...(needsNamespaces ? [NAMESPACE] : [])],
    resourceRules: () =>
      matchConstraints.resourceRules.map(({ apiGroups, apiVersions, resources, operations }) => ({
        apiGroups,
        apiVersions,
        resources,
        operations,
      })),
    position: binding.position,
    appliesTo: (target) => mayMatch(matchConstraints, target) && mayMatch(matchResources, target),
    run,
  }
}

/** Applies `validationActions` and `failurePolicy`. */
class BindingOutcomes implements Outcomes {
  constructor(
    private readonly policy: PolicySpec,
    private readonly binding: BindingSpec,
    private readonly listener: RuleListener,
  ) {}

  violation(message: string): void {
    const actions = this.binding.validationActions
    if (actions.some((action) => action !== 'Audit')) this.report(message)
    if (actions.includes('Audit')) this.report(message, { action: 'note' })
  }

  error(message: string): void {
    if (!this.ignores(message)) this.violation(message)
  }

  /** The API server denies for this whatever the binding's actions are. */
  fault(message: string): void {
    if (!this.ignores(message))
      this.report(message, this.binding.validationActions.includes('Deny') ? {} : { action: 'deny' })
  }

  annotation(key: string, value: string): void {
    this.report(`${key}: ${value}`, { action: 'note', auditAnnotation: { key, value } })
  }

  unknown(reason: string): void {
    this.listener.skip(reason)
  }

  /** The author chose to admit on error, which the API server does in silence. Here the broken rule is told of. */
  private ignores(message: string): boolean {
    if (this.policy.failurePolicy !== 'Ignore') return false
    this.listener.fail(`failurePolicy is Ignore, and ${message}`)
    return true
  }

  private report(message: string, extras: Pick<Hit, 'action' | 'auditAnnotation'> = {}): void {
    this.listener.hit({ path: [], message, fix: '', symptom: '', ...extras })
  }
}
