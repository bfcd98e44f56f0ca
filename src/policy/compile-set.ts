import type { ClusterNeeds, IndexDefinition } from '../kube/cluster-view.js'
import type { JsonObject } from '../kube/object.js'
import { BINDINGS_BY_SUBJECT } from '../kube/rbac.js'
import { formatPosition, InputError } from '../manifests/input-error.js'
import { checkTypes } from './check/check-types.js'
import { deprecationNotices } from './check/library-notices.js'
import { compileLibraries } from './compile-libraries.js'
import type { Compiler } from './compile/compiler.js'
import type { Site } from './source/code.js'
import { compilePolicy, compileWholePolicy, type CompiledPolicy, type CompiledRule } from './compile/compile-policy.js'
import { withParams, type Config } from './config/config.js'
import type { Documents } from './source/documents.js'
import { compileExemption, expiredNotices, matchesAny } from './config/exemptions.js'
import { knownNames } from './config/known-names.js'
import { Faults } from './source/faults.js'
import { lazy } from '../kube/remembered.js'
import { compileNativePolicies } from './native/compile.js'
import { FILE_CHECKS_POLICY, rulesOf, type Policy, type PolicySet, type Rule } from './policy-set.js'
import { selectionByTarget } from './selection.js'
import { including, Uses } from './compile/uses.js'
import type { Pausable } from './pausable.js'

export interface ParamsOverride {
  readonly policies: readonly string[]
  readonly values: JsonObject
  readonly site: Site
}

/** Throws `InputErrors` with every fault it can find. */
export function* compileSet(documents: Documents, config: Config, override?: ParamsOverride): Pausable<PolicySet> {
  const faults = new Faults()
  const libraries = yield* compileLibraries(documents, config, faults)
  const { compiler, trustsBundled } = libraries
  const kinds = compiler.library.kinds.all
  const own = yield* faults.each(documents.policies, (written) => {
    const { metadata, spec } = written.content
    let params = config.paramsFor(metadata.name, spec.params ?? {}, faults)
    if (override?.policies.includes(metadata.name)) params = withParams(params, override.values, override.site, faults)
    return compilePolicy(written, params, compiler, faults)
  })
  const native = yield* compileNativePolicies(documents.manifests, kinds, faults)
  const all = withNative(own, native.policies, faults)
  const isTrusted = ({ name, bundled }: Policy): boolean =>
    bundled && trustsBundled && !config.setsParams(name) && !override?.policies.includes(name)
  const unchecked = own.filter((policy) => !isTrusted(policy))
  yield* faults.each(unchecked, (policy) => compileWholePolicy(policy, compiler, faults))
  faults.throwIfAny()

  const suspicions = yield* checkTypes(libraries.unchecked, unchecked, compiler, faults)
  const { retiredRules } = documents
  const names = knownNames(all, retiredRules)
  const policies = config.apply(all, names, faults)
  const exemptions = faults.map((config.content.exemptions ?? []).entries(), ([position, spec]) =>
    compileExemption(spec, config.site.at('exemptions', position), names, kinds),
  )
  faults.throwIfAny()

  const dryRunNamespaces = config.content.dryRunNamespaces ?? []
  const needs = lazy(() => needsOf(rulesOf({ policies })))
  const compiledAlready = policies.filter((policy) => !isTrusted(policy)).flatMap(({ rules }) => rules)
  return {
    policies,
    retiredRules,
    kinds,
    needs: {
      get kinds() {
        return needs().kinds
      },
      get wholeKinds() {
        return needs().wholeKinds
      },
      get indexes() {
        return needs().indexes
      },
      get indexDigest() {
        return libraries.digest()
      },
    },
    possibleIndexes: [
      ...new Set([...(policies.some(isTrusted) ? bundledIndexes(compiler) : []), ...needsOf(compiledAlready).indexes]),
    ],
    mode: config.mode,
    exemptions,
    notices: [
      ...libraries.notices,
      ...deprecationNotices(compiler, documents),
      ...native.notices,
      ...suspicions,
      ...config.retiredDenialNotices(retiredRules, all),
      ...expiredNotices(exemptions, config.site.at('exemptions')),
    ],
    slots: compiler.library.slots,
    selectionFor: selectionByTarget(policies, kinds.all()),
    isDryRunNamespace: (namespace) => namespace !== '' && matchesAny(dryRunNamespaces, namespace),
  }
}

function bundledIndexes(compiler: Compiler): IndexDefinition[] {
  const ofModules = [...compiler.library.declared].flatMap(([declared, { file }]) =>
    'kinds' in declared && file.bundled && !file.content.spec.deprecated ? compiler.index(declared) : [],
  )
  return [...ofModules, BINDINGS_BY_SUBJECT]
}

/** Sorted by name, so that neither file names nor the order of folders decide the order of findings and patches. */
function withNative(own: readonly CompiledPolicy[], native: readonly Policy[], faults: Faults): Policy[] {
  const reserved = [...own, ...native].find(({ name }) => name === FILE_CHECKS_POLICY)
  if (reserved) faults.add(new InputError(`The name "${reserved.name}" is taken by check itself.`, reserved.position))
  const byName = new Map<string, Policy>(own.map((policy) => [policy.name, policy]))
  for (const policy of native) {
    const earlier = byName.get(policy.name)
    if (earlier?.bundled === false) {
      const reason = `The name "${policy.name}" is taken, at ${formatPosition(earlier.position)}.`
      faults.add(new InputError(reason, policy.position))
    }
    byName.set(policy.name, policy)
  }
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1))
}

export function needsOf(rules: readonly (Rule | Pick<CompiledRule, 'uses'>)[]): ClusterNeeds {
  const uses = new Uses()
  for (const rule of rules) {
    if ('uses' in rule) uses.include(rule.uses())
    else for (const kind of rule.clusterKinds()) uses.wholeKinds = including(uses.wholeKinds, kind)
  }
  const kinds = uses.clusterKinds()
  const wholeIds = new Set([...uses.wholeKinds].map(({ id }) => id))
  return { kinds, wholeKinds: kinds.filter(({ id }) => wholeIds.has(id)), indexes: [...uses.indexes] }
}
