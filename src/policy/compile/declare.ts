import { didYouMean } from '../../cel/nearest.js'
import { Code, parseBody, type Site } from '../source/code.js'
import { AUTHORS_HOME, DEPRECATED_HOME, type Definition } from '../source/definitions.js'
import type { FunctionSpec, IndexSpec } from '../source/formats.js'
import { resolveKinds } from '../source/kind-names.js'
import type { Declared, LibraryFunction, LibraryIndex, Scope } from './scope.js'

/** Gives a definition its name in `home`. Its own expressions see `outer`, the scope of its file. */
export function declare(
  definition: Definition,
  outer: Scope,
  home: Scope,
  flatNamed: (name: string) => Declared | undefined,
): Declared {
  const { name, site } = definition
  switch (definition.section) {
    case 'data': {
      const table = { site, ownEntries: definition.ownEntries }
      return home.declare({ role: 'constant', name, value: definition.spec, table }, site)
    }
    case 'let':
      return home.declare(outer.step(name, definition.spec, site), site)
    case 'checks': {
      const scope = outer.child()
      const args = ['key', 'value'].map((arg) => scope.declareArgument(arg, site))
      return { name, args, body: new Code(definition.spec, site), scope, site }
    }
    case 'functions': {
      const { standIn } = definition
      const written = functionOf(name, definition.spec, outer, site)
      const declared = standIn === undefined ? written : { ...written, standIn: () => flatNamed(standIn) }
      home.vocabulary.functions.add(name, declared, site)
      return declared
    }
    case 'indexes': {
      const { spec } = definition
      const index =
        typeof spec === 'string' ? aliasOf(spec, outer, site) : indexOf(uniqueName(definition), spec, outer, site)
      home.vocabulary.indexes.add(name, index, site)
      return index
    }
  }
}

function functionOf(name: string, spec: FunctionSpec, outer: Scope, site: Site): LibraryFunction {
  const scope = outer.child()
  const args = (spec.args ?? []).map((arg, position) => scope.declareArgument(arg, site.at('args', position)))
  scope.declareSteps(spec.let, site.at('let'))
  return { name, args, body: parseBody(spec.return, site.at('return')), scope, site }
}

function indexOf(name: string, spec: IndexSpec, outer: Scope, site: Site): LibraryIndex {
  const scope = outer.child()
  scope.declareSteps(spec.let, site.at('let'))
  const kinds = resolveKinds(spec.kinds, outer.vocabulary.kinds, site.at('kinds'))
  const [when, keys] = (['when', 'keys'] as const).map((key) =>
    spec[key] === undefined ? undefined : new Code(spec[key], site.at(key)),
  )
  return { name, kinds, when, keys, value: parseBody(spec.value, site.at('value')), scope, site }
}

function aliasOf(name: string, { vocabulary }: Scope, site: Site): LibraryIndex {
  const index = vocabulary.indexes.get(name)
  if (index === undefined) throw site.error(`Unknown index "${name}".${didYouMean(name, vocabulary.indexes.names())}`)
  // A copy, so that a use of this name can be told from a use of the other.
  return { ...index, sameAs: index.sameAs ?? index }
}

/** The cluster view and the metrics tell indexes apart by name. */
function uniqueName({ home, name, file }: Definition): string {
  if (home === DEPRECATED_HOME) return name
  return home === AUTHORS_HOME ? `${file.content.metadata.name}/${name}` : `${home}.${name}`
}
