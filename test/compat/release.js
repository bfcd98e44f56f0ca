// The folders of the last release: policies/, which authors have copied and written against, and charts/.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parse } from 'yaml'
import { runTests } from '#dist/testing/run-tests.js'
import { folderWith } from '../support/inline-policies.js'

export const LAST_RELEASE = '8f5f29e'

/** A new copy of the folder. */
export function releasedFolder(name = 'policies') {
  const archive = fileURLToPath(new URL(`fixtures/${name}-${LAST_RELEASE}.tar.gz`, import.meta.url))
  const folder = folderWith({})
  execFileSync('tar', ['-xzf', archive, '-C', folder])
  return join(folder, name)
}

const lib = join(releasedFolder(), 'lib')

/** By name, each parsed anew. */
export function releasedLibraries() {
  const libraries = readdirSync(lib).map((file) => parse(readFileSync(join(lib, file), 'utf8')))
  return Object.fromEntries(libraries.map((library) => [library.metadata.name, library]))
}

/** Every expression differs from the release's and means the same, so each overrides the bundled one. */
export function withEveryExpressionEdited(library) {
  const edited = (body) =>
    typeof body === 'object' ? Object.fromEntries(Object.entries(body).map(([k, v]) => [k, edited(v)])) : `(${body})`
  const { spec } = library
  spec.let &&= edited(spec.let)
  for (const definition of Object.values(spec.functions ?? {})) definition.return = edited(definition.return)
  for (const index of Object.values(spec.indexes ?? {})) index.value = edited(index.value)
  return library
}

export function testsOf(folder, directories = []) {
  const { results, faults, gaps } = runTests([folder], { directories, bundled: true }, 0)
  const named = (list) => list.map(({ case: { site, spec } }) => `${site.position.file}: ${spec.name}`)
  return {
    count: results.length,
    faults: [...faults, ...gaps],
    differing: named(results.filter(({ differences }) => differences.length > 0)),
    errors: results.flatMap(({ errors }) => errors),
  }
}
