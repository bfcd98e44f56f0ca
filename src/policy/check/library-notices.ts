import { groupBy } from '../../kube/group-by.js'
import type { Compiler } from '../compile/compiler.js'
import type { Notice } from '../policy-set.js'
import { successorOf, type Definition } from '../source/definitions.js'
import type { Documents } from '../source/documents.js'
import type { PolicyFile } from '../source/formats.js'

const FOR_OWN_FILES = 'To leave them, give the file "imports" and use the modules of docs/reference/modules.md.'
const FOR_COPIES =
  'Such a copy misses later corrections, and may pass over neighbours in a large namespace. Delete it if you did not edit it.'

/** One for each file, which names those that no earlier file used, and one for all the copies of bundled policies. */
export function deprecationNotices({ mentions, library }: Compiler, { policies, retiredRules }: Documents): Notice[] {
  const isRetired = ({ metadata }: PolicyFile): boolean => retiredRules.some(({ policy }) => policy === metadata.name)
  const copies = new Set(
    policies
      .filter(({ bundled, replacesBundled, content }) => replacesBundled === true || (!bundled && isRetired(content)))
      .map(({ site }) => site.position.file),
  )
  const uses = [...mentions].flatMap(([named, { position }]) => {
    const definition = library.declared.get(named)
    return definition?.file.content.spec.deprecated ? { definition, position } : []
  })
  return [...groupBy(uses, ({ position: { file } }) => (copies.has(file) ? '' : file))].map(([file, group]) => {
    const files = new Set(group.map(({ position }) => position.file))
    const names = group.map(({ definition }) => withSuccessor(definition)).join(', ')
    const message =
      files.size > 1
        ? `This and other copies of bundled policies use ${group.length} deprecated names, which still work.`
        : `Deprecated, and still working: ${names}.`
    const advice = file === '' ? `It runs in place of what is bundled under its name. ${FOR_COPIES}` : FOR_OWN_FILES
    return { message: `${message} ${advice}`, position: group[0].position }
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
