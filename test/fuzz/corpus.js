// What the fuzzers start from: the bundled policies, their tests and the example cluster.
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseAllDocuments } from 'yaml'
import { withDefaults } from '#dist/kube/defaults.js'
import { KindRegistry } from '#dist/kube/kinds.js'
import { readManifests } from '#dist/manifests/read.js'
import { Site } from '#dist/policy/source/code.js'
import { BUNDLED_DIRECTORY, dataFilesIn, testFilesIn } from '#dist/policy/source/files.js'
import { withEdits } from '#dist/testing/edits.js'
import { placesIn } from './mutator.js'

const kinds = new KindRegistry()
const tests = testFilesIn(BUNDLED_DIRECTORY).flatMap((file) =>
  parseAllDocuments(readFileSync(file, 'utf8'), { merge: true }).map((document) => ({
    folder: dirname(file),
    ...document.toJS({ maxAliasCount: -1 }),
  })),
)
const testCases = tests.flatMap((test) => [test, ...test.cases])
const stateFiles = dataFilesIn(BUNDLED_DIRECTORY).filter((file) => file.endsWith('.state.yaml'))
const examples = fileURLToPath(new URL('../../examples/cluster', import.meta.url))

const objectsIn = (paths) => readManifests(paths).manifests.map(({ object }) => object)

export const STATE = [...testCases.flatMap(({ state = [] }) => state), ...objectsIn([...stateFiles, examples])]

export const OBJECTS = [...testCases.flatMap(({ object }) => object ?? []), ...STATE].map((object) =>
  withDefaults(object, kinds.of(object), 'default'),
)

/** The object of every test case, with the cluster in which its rules get furthest. */
export const SCENES = tests.flatMap(({ folder, cases, ...test }) => {
  const stored = [...objectsIn((test.stateFiles ?? []).map((file) => join(folder, file))), ...(test.state ?? [])]
  return cases.flatMap(({ object = test.object, set = {}, state = [] }) => {
    if (!object) return []
    const edited = withEdits(object, set, new Site({}))
    return { object: withDefaults(edited, kinds.of(edited), 'default'), state: [...stored, ...state] }
  })
})

/** The `set` of every test case: the values that make rules fire. */
export const SETTINGS = testCases.flatMap(({ set }) => set ?? [])

export const stringsIn = (value) =>
  placesIn(value)
    .map(([parent, key]) => parent[key])
    .filter((each) => typeof each === 'string')
