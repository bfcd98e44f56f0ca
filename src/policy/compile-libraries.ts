import { createHash } from 'node:crypto'
import { defineKind, KindRegistry, kindsDeclaredBy, type Kind } from '../kube/kinds.js'
import { hiddenTableNotices } from './check/library-notices.js'
import { checkEntries } from './check/table-entries.js'
import { Compiler } from './compile/compiler.js'
import { Library, type Kinds } from './compile/library.js'
import type { Declared } from './compile/scope.js'
import type { Config } from './config/config.js'
import { withTables } from './config/tables.js'
import type { Notice } from './policy-set.js'
import { definitionsOf, isAsReleased, type Definition, type LibraryDocument } from './source/definitions.js'
import type { Documents } from './source/documents.js'
import type { Faults } from './source/faults.js'
import type { Pausable } from './pausable.js'

export interface CompiledLibraries {
  readonly compiler: Compiler
  /** The bundled files are those that the build checked, and no copy has changed what they mean. */
  readonly trustsBundled: boolean
  /** Compiled whether or not a policy uses them. The others are compiled when one does. */
  readonly unchecked: readonly Declared[]
  readonly notices: readonly Notice[]
  /** Equal for two sets of libraries whose indexes compute the same. */
  digest(): string
}

export function* compileLibraries(documents: Documents, config: Config, faults: Faults): Pausable<CompiledLibraries> {
  const notices: Notice[] = []
  const definitions = withTables(definitionsOf(documents.libraries, notices), config, faults)
  const library = new Library(documents.libraries, definitions, kindsOf(documents), faults)
  faults.throwIfAny()

  const compiler = new Compiler(library)
  const trustsBundled = documents.isBundledChecked && !definitions.some(({ file }) => file.replacesBundled)
  const isTrusted = ({ file }: Definition): boolean => file.content.spec.deprecated ?? (file.bundled && trustsBundled)
  const unchecked = [...library.declared].flatMap(([declared, definition]) => (isTrusted(definition) ? [] : declared))
  yield* faults.each(unchecked, (declared) => compileWhole(declared, compiler, faults))
  yield* faults.each(library.declared, ([declared, definition]) => {
    if (definition.section !== 'checks' || !('args' in declared)) return
    const isAddedTo = Object.keys(config.content.tables ?? {}).some((name) => name.endsWith(definition.name))
    if (isAddedTo || !isTrusted(definition)) checkEntries(declared, compiler, faults)
  })

  const contents = definitions.map(({ home, name, spec, file }) => [home, name, spec, file.content.spec.imports])
  return {
    compiler,
    trustsBundled,
    unchecked,
    notices: [...notices, ...hiddenTableNotices(definitions)],
    digest: () => createHash('sha256').update(JSON.stringify(contents)).digest('hex'),
  }
}

function compileWhole(declared: Declared, compiler: Compiler, faults: Faults): void {
  if ('role' in declared) {
    if (declared.role === 'step') compiler.step(declared)
    return
  }
  faults.map(declared.scope.steps(), (step) => compiler.step(step))
  if ('args' in declared) compiler.function(declared)
  else compiler.index(declared)
}

/** Of two declarations of a kind the first counts, so a copy's edits come before the bundled ones. */
function kindsOf({ libraries, manifests }: Documents): Kinds {
  const copies = libraries.filter(({ replacesBundled }) => replacesBundled).map(withEditedKinds)
  const own = libraries.filter(({ bundled, replacesBundled }) => !bundled && !replacesBundled).flatMap(customKinds)
  const declared = [...copies, ...libraries.filter(({ bundled }) => bundled)].flatMap(customKinds)
  const all = new KindRegistry([...declared, ...own, ...kindsDeclaredBy(manifests.map(({ object }) => object))])
  return { all, authors: all.preferring(own) }
}

function withEditedKinds(copy: LibraryDocument): LibraryDocument {
  const { content } = copy
  const edited = Object.entries(content.spec.kinds ?? {}).filter(([name, spec]) => !isAsReleased(name, spec))
  return { ...copy, content: { ...content, spec: { kinds: Object.fromEntries(edited) } } }
}

function customKinds({ content }: LibraryDocument): Kind[] {
  return Object.entries(content.spec.kinds ?? {}).map(([kind, written]) => {
    const { group, plural, scope } = written
    // With both keys, `version` is the preferred one.
    const [version = 'v1', ...otherVersions] = new Set([written.version ?? [], written.versions ?? []].flat())
    return defineKind({ group, version, otherVersions, kind, plural, namespaced: scope === 'Namespaced', custom: true })
  })
}
