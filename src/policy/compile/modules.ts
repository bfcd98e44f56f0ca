import { didYouMean } from '../../cel/nearest.js'
import { QUALIFIERS } from '../../cel/resolve.js'
import { groupBy } from '../../kube/group-by.js'
import type { Site } from '../source/code.js'
import type { LibraryDocument } from '../source/definitions.js'
import { isModule, qualifierOf } from '../source/module-names.js'
import { ROOT_NAMES } from './scope.js'

const TAKEN_QUALIFIERS = [...QUALIFIERS, ...ROOT_NAMES, 'params']

/** The files of each module: one, or a bundled one and an author's copy. */
export type ModuleFiles = ReadonlyMap<string, readonly LibraryDocument[]>

/** By name, each after those that it imports. Throws for an unknown import or a circle. */
export function modulesInOrder(libraries: readonly LibraryDocument[]): ModuleFiles {
  const modules = groupBy(
    libraries.filter(({ content }) => isModule(content)),
    ({ content }) => content.metadata.name,
  )
  const ordered = new Map<string, readonly LibraryDocument[]>()
  const visit = (name: string, importers: readonly string[]): void => {
    if (ordered.has(name)) return
    const files = modules.get(name) ?? []
    const path = [...importers, name]
    for (const { content, site } of files) {
      requireQualifier(name, site.at('metadata', 'name'))
      content.spec.imports?.forEach((imported, position) => {
        const here = site.at('spec', 'imports', position)
        requireModule(imported, modules, here)
        const circle = [...path.slice(path.indexOf(imported)), imported].join(' -> ')
        if (path.includes(imported)) throw here.error(`These modules import each other in a circle: ${circle}.`)
        visit(imported, path)
      })
    }
    ordered.set(name, files)
  }
  for (const name of modules.keys()) visit(name, [])
  return ordered
}

export function requireModule(name: string, modules: ModuleFiles, site: Site): void {
  if (modules.has(name)) return
  const hint = didYouMean(name, modules.keys()) || ' A library is a module once it has "exports".'
  throw site.error(`There is no module "${name}".${hint}`)
}

function requireQualifier(name: string, site: Site): void {
  if (TAKEN_QUALIFIERS.includes(qualifierOf(name))) throw site.error(`The name "${name}" is built in.`)
  if (/^\d/.test(name)) throw site.error("A module's name starts with a letter, since expressions hold it.")
}
