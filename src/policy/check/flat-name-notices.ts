import { groupBy } from '../../manifests/group-by.js'
import type { Compiler } from '../compile/compiler.js'
import type { Notice } from '../policy-set.js'
import { successorOf, type Definition } from '../source/definitions.js'

/** One for each file, which names those that no earlier file used. */
export function deprecationNotices({ mentions, library }: Compiler): Notice[] {
  const uses = [...mentions].flatMap(([named, { position }]) => {
    const definition = library.declared.get(named)
    return definition?.file.content.spec.deprecated ? { definition, position } : []
  })
  return [...groupBy(uses, ({ position }) => position.file)].map(([file, ofFile]) => {
    const names = ofFile.map(({ definition }) => withSuccessor(definition)).join(', ')
    const message = `Deprecated, and still working: ${names}. A file with "imports" uses the modules instead.`
    return { message, position: ofFile[0]?.position ?? { file } }
  })
}

function withSuccessor(definition: Definition): string {
  const successor = successorOf(definition)
  return successor === undefined ? definition.name : `${definition.name} (now ${successor.text})`
}

/** An author who gives a table a bundled one's name most likely means to add to that. */
export function hiddenTableNotices(definitions: readonly Definition[]): Notice[] {
  const tables = definitions.filter(({ section }) => section === 'data')
  const bundled = new Set(tables.filter(({ file }) => file.bundled).map(({ name }) => name))
  return tables
    .filter(({ file, name }) => !file.bundled && !file.replacesBundled && bundled.has(name))
    .map(({ name, site }) => ({
      message: `The bundled policies do not read this table. To add to their ${name}, use "tables" in the config.`,
      position: site.position,
    }))
}
