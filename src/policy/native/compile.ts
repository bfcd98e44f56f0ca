import type { z } from 'zod'
import { didYouMean } from '../../cel/nearest.js'
import { draftOf } from '../../kube/draft.js'
import type { KindRegistry } from '../../kube/kinds.js'
import { nameOf, stringAt, type Json } from '../../kube/object.js'
import { formatPosition, InputError } from '../../manifests/input-error.js'
import type { Manifest } from '../../manifests/read.js'
import type { Faults } from '../source/faults.js'
import type { Pausable } from '../pausable.js'
import type { Policy, PolicySet } from '../policy-set.js'
import { validate } from '../source/validate.js'
import { bindingRule, type Binding } from './binding-rule.js'
import { bindingFormat, nativePolicyFormat, type PolicySpec } from './formats.js'
import { paramKindOf, type ParamKind } from './params.js'
import { Validator } from './validator.js'

interface NativePolicies {
  /** In `enforce` mode: the loader applies the operator's settings. Their `clusterKinds` are kept whole. */
  readonly policies: readonly Policy[]
  readonly notices: PolicySet['notices']
}

/** Takes every ValidatingAdmissionPolicy and binding of the policy folders. */
export function* compileNativePolicies(
  manifests: readonly Manifest[],
  kinds: KindRegistry,
  faults: Faults,
): Pausable<NativePolicies> {
  const policyManifests = byName(manifests, 'ValidatingAdmissionPolicy', faults)
  const bindings = faults.map(byName(manifests, 'ValidatingAdmissionPolicyBinding', faults), ([name, manifest]) => ({
    name,
    spec: read(manifest, bindingFormat).spec,
    position: manifest.locate(['metadata', 'name']),
  }))
  const policies = yield* faults.each(policyManifests.values(), (manifest) =>
    compilePolicy(manifest, bindings, kinds, faults),
  )

  const idle = policies.filter(({ rules }) => rules.length === 0)
  const stray = bindings.filter(({ spec }) => !policyManifests.has(spec.policyName))
  const notices = [
    ...idle.map(({ name, position }) => ({
      message: `The ValidatingAdmissionPolicy "${name}" has no binding, so it does nothing.`,
      position,
    })),
    ...stray.map(({ name, spec: { policyName }, position }) => ({
      message: `The binding "${name}" does nothing: there is no ValidatingAdmissionPolicy "${policyName}".${didYouMean(policyName, policyManifests.keys())}`,
      position,
    })),
  ]
  return { policies, notices }
}

function byName(manifests: readonly Manifest[], kind: string, faults: Faults): Map<string, Manifest> {
  const named = new Map<string, Manifest>()
  for (const manifest of manifests.filter(({ object }) => object.kind === kind)) {
    const name = nameOf(manifest.object)
    const earlier = named.get(name)?.locate(['metadata', 'name'])
    if (earlier === undefined) named.set(name, manifest)
    else
      faults.add(
        new InputError(
          `The name "${name}" is taken, at ${formatPosition(earlier)}.`,
          manifest.locate(['metadata', 'name']),
        ),
      )
  }
  return new Map([...named].sort(([left], [right]) => (left < right ? -1 : 1)))
}

/** A null field is an absent one to the API server. */
function read<Format extends z.ZodType>(manifest: Manifest, format: Format): z.infer<Format> {
  const value = draftOf(manifest.object) as Json
  return validate({ file: manifest.locate([]).file, value, locate: (path) => manifest.locate(path) }, format)
}

function compilePolicy(manifest: Manifest, bindings: readonly Binding[], kinds: KindRegistry, faults: Faults): Policy {
  const { metadata, spec } = read(manifest, nativePolicyFormat)
  const { name } = metadata
  const policy = {
    name,
    spec,
    paramKind: readParamKind(spec, manifest, kinds),
    validator: new Validator(spec, manifest, faults),
  }
  const description = stringAt(manifest.object, 'metadata', 'annotations', 'kubernetes.io/description').trim()
  return {
    name,
    summary: description || 'A ValidatingAdmissionPolicy.',
    description: (spec.validations ?? []).map(({ message, expression }) => (message ?? expression).trim()).join('\n'),
    kinds: [...new Set(spec.matchConstraints.resourceRules.flatMap(({ resources }) => resources))],
    params: {},
    bundled: false,
    position: manifest.locate(['metadata', 'name']),
    rules: bindings
      .filter((binding) => binding.spec.policyName === name)
      .map((binding) => bindingRule(policy, binding)),
  }
}

function readParamKind({ paramKind }: PolicySpec, manifest: Manifest, kinds: KindRegistry): ParamKind | undefined {
  if (paramKind === undefined) return undefined
  const refuse = (reason: string): InputError => new InputError(reason, manifest.locate(['spec', 'paramKind', 'kind']))
  const found = paramKindOf(paramKind, kinds)
  if (found.kind.id === 'Secret')
    throw refuse("A Secret as paramKind is not supported: Portcullis keeps no Secret's data.")
  // Only Kubernetes' own groups have no dot.
  if (!found.isDeclared && !found.kind.group.includes('.')) {
    const hint = didYouMean(
      paramKind.kind,
      kinds.all().map(({ kind }) => kind),
    )
    throw refuse(`There is no kind "${paramKind.kind}" in ${paramKind.apiVersion}.${hint}`)
  }
  return found
}
