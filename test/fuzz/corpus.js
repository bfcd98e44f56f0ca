// What the fuzzers start from: the bundled policies, their tests and the example cluster.
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { parse } from 'yaml'
import { withDefaults } from '#dist/kube/defaults.js'
import { KindRegistry } from '#dist/kube/kinds.js'
import { readManifests } from '#dist/manifests/read.js'
import { BUNDLED_DIRECTORY, dataFilesIn, testFilesIn } from '#dist/policy/source/files.js'
import { placesIn } from './mutator.js'

const kinds = new KindRegistry()
const tests = testFilesIn(BUNDLED_DIRECTORY).map((file) =>
  parse(readFileSync(file, 'utf8'), { merge: true, maxAliasCount: -1 }),
)
const testCases = tests.flatMap((test) => [test, ...test.cases])
const stateFiles = dataFilesIn(BUNDLED_DIRECTORY).filter((file) => file.endsWith('.state.yaml'))
const examples = fileURLToPath(new URL('../../examples/cluster', import.meta.url))

export const STATE = [
  ...testCases.flatMap(({ state = [] }) => state),
  ...readManifests([...stateFiles, examples]).manifests.map(({ object }) => object),
]

export const OBJECTS = [...testCases.flatMap(({ object }) => object ?? []), ...STATE].map((object) =>
  withDefaults(object, kinds.of(object), 'default'),
)

/** The `set` of every test case: the values that make rules fire. */
export const SETTINGS = testCases.flatMap(({ set }) => set ?? [])

export const stringsIn = (value) =>
  placesIn(value)
    .map(([parent, key]) => parent[key])
    .filter((each) => typeof each === 'string')
