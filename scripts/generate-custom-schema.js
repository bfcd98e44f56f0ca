// Updates src/kube/custom-schema-table.json from the CustomResourceDefinitions in the given files and folders. Each API
// group among them is rewritten, and the others are kept. docs/guides/development.md says which releases to give it.
import { readFileSync, writeFileSync } from 'node:fs'
import { servedVersions } from '#dist/kube/custom-resource-definition.js'
import { DefinitionStructs } from '#dist/kube/definition-structs.js'
import { kindsDeclaredBy } from '#dist/kube/kinds.js'
import { groupBy } from '#dist/kube/group-by.js'
import { readManifests } from '#dist/manifests/read.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { tableLines } from './table-lines.js'

const TABLE_FILE = new URL('../src/kube/custom-schema-table.json', import.meta.url)

function fail(reason) {
  console.error(reason)
  process.exit(2)
}

/** Only the kinds that a bundled library declares are taken. */
function tableOfGroup(declared, given) {
  const converter = new DefinitionStructs()
  const kinds = {}
  for (const { id, kind } of declared.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const definitions = given.filter((one) => one.id === id).map(({ definition }) => definition)
    if (definitions.length === 0) fail(`A bundled library declares ${id}, but no file defines it.`)
    kinds[kind] = converter.add(kind, definitions)
    const versions = new Set(definitions.flatMap(servedVersions))
    console.log(`${id}: ${definitions.length} definitions, which serve ${[...versions].join(', ')}`)
  }
  return { kinds, types: converter.structs }
}

const paths = process.argv.slice(2)
if (paths.length === 0) fail('Usage: node scripts/generate-custom-schema.js FILE|DIR...')
const { manifests, errors } = readManifests(paths)
if (errors.length > 0) fail(errors.map(({ message }) => message).join('\n'))

// The older API version keeps its schemas elsewhere, and would make every field of its kind untyped.
const objects = manifests
  .map(({ object }) => object)
  .filter(({ apiVersion }) => apiVersion === 'apiextensions.k8s.io/v1')
const given = kindsDeclaredBy(objects)
const bundled = loadPolicySet({ directories: [], bundled: true }).kinds.all()
const groups = groupBy(
  bundled.filter(({ group }) => given.some((kind) => kind.group === group)),
  ({ group }) => group,
)
if (groups.size === 0) fail('The files define no kind that a bundled library declares.')

const table = JSON.parse(readFileSync(TABLE_FILE, 'utf8'))
for (const [group, declared] of groups) table[group] = tableOfGroup(declared, given)
const groupLines = ({ kinds, types }) => `{"kinds":${JSON.stringify(kinds)},"types":${tableLines(types)}}`
writeFileSync(TABLE_FILE, `${tableLines(table, groupLines)}\n`)
