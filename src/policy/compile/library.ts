import { KindRegistry, type Kind } from '../../kube/kinds.js'
import { Code, parseBody } from '../source/code.js'
import { customKinds } from '../source/custom-kinds.js'
import type { Written } from '../source/documents.js'
import type { Faults } from '../source/faults.js'
import type { LibraryFile } from '../source/formats.js'
import { resolveKinds } from '../source/kind-names.js'
import { Names, Scope, Slots, type LibraryFunction, type LibraryIndex, type Step } from './scope.js'

/**
 * What all library files declare, parsed but not yet compiled. Authors' names hide bundled ones, from authors' files
 * only, so that neither a name of theirs nor one that a later release adds can break the other side.
 */
export class Library {
  readonly slots = new Slots()
  readonly kinds: KindRegistry
  private readonly bundled: Scope
  private readonly authors: Scope
  /** An edited copy of a bundled file means by a name what its original did. */
  private readonly replacements: Scope

  constructor(files: readonly Written<LibraryFile>[], otherKinds: readonly Kind[], faults: Faults) {
    this.kinds = new KindRegistry([...files.flatMap(customKinds), ...otherKinds])
    const ownKinds = files.filter(({ bundled, replacesBundled }) => !bundled && !replacesBundled).flatMap(customKinds)
    this.bundled = this.scopeOver([], this.kinds)
    this.authors = this.scopeOver([this.bundled], this.kinds.preferring(ownKinds))
    this.replacements = this.scopeOver([this.bundled, this.authors], this.kinds)
    faults.map(files, (file) => this.declare(file))
  }

  /** What the expressions of a file can name. */
  scopeFor({ bundled, replacesBundled }: Pick<Written<unknown>, 'bundled' | 'replacesBundled'>): Scope {
    if (replacesBundled) return this.replacements
    return bundled ? this.bundled : this.authors
  }

  steps(): Step[] {
    return [...this.bundled.steps(), ...this.authors.steps()]
  }

  functions(): LibraryFunction[] {
    return [this.bundled, this.authors].flatMap(({ vocabulary }) => vocabulary.functions.ownItems())
  }

  indexes(): LibraryIndex[] {
    return [this.bundled, this.authors].flatMap(({ vocabulary }) => vocabulary.indexes.ownItems())
  }

  private scopeOver(outer: readonly Scope[], kinds: KindRegistry): Scope {
    const functions = new Names(outer.map(({ vocabulary }) => vocabulary.functions))
    const indexes = new Names(outer.map(({ vocabulary }) => vocabulary.indexes))
    return new Scope(this.slots, { functions, indexes, kinds }, outer)
  }

  private declare(file: Written<LibraryFile>): void {
    const { spec } = file.content
    const site = file.site.at('spec')
    const outer = this.scopeFor(file)
    // The bundled policies go on using a library that an author has replaced.
    const home = file.replacesBundled === true ? this.bundled : outer

    for (const [name, value] of Object.entries(spec.data ?? {})) {
      home.declare({ role: 'constant', name, value }, site.at('data', name))
    }
    for (const [name, text] of Object.entries(spec.let ?? {})) {
      home.declare(outer.step(name, text, site.at('let', name)), site.at('let', name))
    }

    for (const [name, written] of Object.entries(spec.functions ?? {})) {
      const here = site.at('functions', name)
      const scope = outer.child()
      const args = (written.args ?? []).map((arg, position) => scope.declareArgument(arg, here.at('args', position)))
      scope.declareSteps(written.let, here.at('let'))
      const body = parseBody(written.return, here.at('return'))
      home.vocabulary.functions.add(name, { name, args, body, scope, site: here }, here)
    }

    for (const [name, written] of Object.entries(spec.indexes ?? {})) {
      const here = site.at('indexes', name)
      const scope = outer.child()
      scope.declareSteps(written.let, here.at('let'))
      const kinds = resolveKinds(written.kinds, outer.vocabulary.kinds, here.at('kinds'))
      const when = written.when === undefined ? undefined : new Code(written.when, here.at('when'))
      const keys = new Code(written.keys, here.at('keys'))
      const value = parseBody(written.value, here.at('value'))
      // The cluster view and the metrics tell indexes apart by name.
      const ownName = home === this.bundled ? name : `${file.content.metadata.name}/${name}`
      home.vocabulary.indexes.add(name, { name: ownName, kinds, when, keys, value, scope, site: here }, here)
    }
  }
}
