import { didYouMean } from '../../cel/nearest.js'
import type { KindRegistry } from '../../kube/kinds.js'
import { groupBy } from '../../kube/group-by.js'
import { AUTHORS_HOME, DEPRECATED_HOME, homeOf, type Definition, type LibraryDocument } from '../source/definitions.js'
import type { Written } from '../source/documents.js'
import type { Faults } from '../source/faults.js'
import type { LibraryFile, PolicyFile } from '../source/formats.js'
import { qualifierOf } from '../source/module-names.js'
import { declare } from './declare.js'
import { modulesInOrder, requireModule, type ModuleFiles } from './modules.js'
import { Names, Scope, Slots, type Declared, type Vocabulary } from './scope.js'

/** The kinds as bundled files name them, and as authors' files do. */
export interface Kinds {
  readonly all: KindRegistry
  readonly authors: KindRegistry
}

/**
 * What all library files declare, not yet compiled, and which of it each file can name. Authors' flat names hide
 * bundled ones from authors' files only, so that neither side can break the other.
 */
export class Library {
  readonly slots = new Slots()
  readonly declared = new Map<Declared, Definition>()
  readonly modules: ModuleFiles
  /** The names of each module, private ones too, and the two sets of flat names. */
  private readonly homes = new Map<string, Scope>()
  /** Each module's exports, named `module.name`. */
  private readonly exported = new Map<string, Scope>()
  /** Each module's names, private ones too, named `module.name`. */
  private readonly qualified = new Map<string, Scope>()
  private readonly fileScopes = new Map<object, Scope>()

  constructor(
    files: readonly LibraryDocument[],
    definitions: readonly Definition[],
    readonly kinds: Kinds,
    faults: Faults,
  ) {
    this.modules = faults.attempt(() => modulesInOrder(files)) ?? new Map()
    faults.throwIfAny()
    const byHome = groupBy(definitions, ({ home }) => home)
    const declareIn = (home: string): void => void faults.map(byHome.get(home) ?? [], (one) => this.declare(one))
    for (const [name, moduleFiles] of this.modules) {
      const qualifier = qualifierOf(name)
      declareIn(qualifier)
      const own = new Set(byHome.get(qualifier)?.map((definition) => definition.name))
      for (const one of own) this.qualify(qualifier, one, this.qualified)
      for (const file of moduleFiles) this.declareExports(qualifier, file, own, faults)
    }
    declareIn(DEPRECATED_HOME)
    declareIn(AUTHORS_HOME)
    faults.map(files, (file) => this.scopeFor(file))
  }

  /** What the expressions of a file can name. */
  scopeFor(file: Written<PolicyFile | LibraryFile>): Scope {
    let scope = this.fileScopes.get(file.content)
    if (scope === undefined) {
      const { content, site, bundled, replacesBundled } = file
      const homes = homesSeenBy(file)
      const isDeprecated = content.kind === 'Library' && homes[0] === DEPRECATED_HOME
      const mayNamePrivate = isDeprecated && content.spec.deprecated === true
      const imported = (content.spec.imports ?? []).map((name, position) => {
        requireModule(name, this.modules, site.at('spec', 'imports', position))
        // Every name was once public, so a deprecated one may stand for a private one.
        return this.scopeIn(mayNamePrivate ? this.qualified : this.exported, qualifierOf(name))
      })
      const kinds = bundled || replacesBundled ? this.kinds.all : this.kinds.authors
      const outer = [...homes.map((home) => this.home(home)), ...imported]
      scope = this.scopeOver(outer, { kinds, isAuthors: !bundled && !mayNamePrivate, isDeprecated })
      this.fileScopes.set(content, scope)
    }
    return scope
  }

  /** For an expression in no file: every flat name and every export. */
  scopeOfAll(): Scope {
    const outer = [this.home(AUTHORS_HOME), this.home(DEPRECATED_HOME), ...this.exported.values()]
    return this.scopeOver(outer, { kinds: this.kinds.authors, isAuthors: true })
  }

  exports(qualifier: string, member: string): boolean {
    return lookUp(this.exportsOf(qualifier), `${qualifier}.${member}`) !== undefined
  }

  /** Why a name that exists is out of a file's reach; undefined if it does not exist. */
  whyUnreachable(name: string): string | undefined {
    const [qualifier = '', member] = name.split('.')
    const module = [...this.modules.keys()].find((one) => qualifierOf(one) === qualifier)
    if (member === undefined && [AUTHORS_HOME, DEPRECATED_HOME].some((home) => lookUp(this.home(home), name))) {
      return `"${name}" is a flat name, and a file with imports or exports sees only modules.`
    }
    if (module === undefined) return undefined
    if (member === undefined || this.exports(qualifier, member)) {
      return `"${qualifier}" is a module. Add ${module} to "imports", and write ${qualifier}.${member ?? 'NAME'}.`
    }
    return lookUp(this.home(qualifier), member) && `The module ${module} does not export "${member}".`
  }

  private declare(definition: Definition): void {
    const flat = this.home(DEPRECATED_HOME)
    const flatNamed = (name: string): Declared | undefined => flat.vocabulary.functions.get(name) ?? lookUp(flat, name)
    const declared = declare(definition, this.scopeFor(definition.file), this.home(definition.home), flatNamed)
    this.declared.set(declared, definition)
  }

  private declareExports(qualifier: string, file: LibraryDocument, own: ReadonlySet<string>, faults: Faults): void {
    faults.map((file.content.spec.exports ?? []).entries(), ([position, name]) => {
      const site = file.site.at('spec', 'exports', position)
      if (!own.has(name)) throw site.error(`This module defines no "${name}".${didYouMean(name, own)}`)
      if (!this.exports(qualifier, name)) this.qualify(qualifier, name, this.exported)
    })
  }

  private qualify(qualifier: string, name: string, scopes: Map<string, Scope>): void {
    this.scopeIn(scopes, qualifier).adopt(`${qualifier}.${name}`, this.home(qualifier), name)
  }

  private home(name: string): Scope {
    return this.scopeIn(this.homes, name)
  }

  private exportsOf(qualifier: string): Scope {
    return this.scopeIn(this.exported, qualifier)
  }

  private scopeIn(scopes: Map<string, Scope>, name: string): Scope {
    const scope = scopes.get(name) ?? this.scopeOver([], { kinds: this.kinds.all })
    scopes.set(name, scope)
    return scope
  }

  private scopeOver(outer: readonly Scope[], rest: Omit<Vocabulary, 'functions' | 'indexes'>): Scope {
    const functions = new Names(outer.map(({ vocabulary }) => vocabulary.functions))
    const indexes = new Names(outer.map(({ vocabulary }) => vocabulary.indexes))
    return new Scope(this.slots, { functions, indexes, ...rest }, outer)
  }
}

function homesSeenBy(file: Written<PolicyFile | LibraryFile>): string[] {
  const { content, replacesBundled } = file
  if (content.kind === 'Policy' && content.spec.imports !== undefined) return []
  const home = content.kind === 'Library' ? homeOf({ ...file, content }) : AUTHORS_HOME
  if (home !== AUTHORS_HOME && home !== DEPRECATED_HOME) return [home]
  if (content.kind === 'Library' && content.spec.deprecated) return [DEPRECATED_HOME]
  // An edited copy of a bundled file means by a name what its original did.
  return replacesBundled ? [DEPRECATED_HOME, AUTHORS_HOME] : [AUTHORS_HOME, DEPRECATED_HOME]
}

function lookUp(scope: Scope, name: string): Declared | undefined {
  const variable = scope.lookUp(name)
  const own = variable?.role === 'step' || variable?.role === 'constant' ? variable : undefined
  return own ?? scope.vocabulary.functions.get(name) ?? scope.vocabulary.indexes.get(name)
}
