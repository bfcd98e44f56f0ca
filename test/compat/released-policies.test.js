import { rmSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { loadPolicySet } from '#dist/policy/load.js'
import { isAsReleased } from '#dist/policy/source/definitions.js'
import { folderWith, library, load, loadErrors, policy } from '../support/inline-policies.js'
import { releasedFolder, releasedLibraries, testsOf, withEveryExpressionEdited } from './release.js'

const ALL_PASS = { count: 814, faults: [], differing: [], errors: [] }

function withoutLibraries() {
  const folder = releasedFolder()
  rmSync(join(folder, 'lib'), { recursive: true })
  return folder
}

t.test("the release's policies pass their tests as an author's files", async (t) => {
  t.same(testsOf(withoutLibraries()), ALL_PASS)
})

t.test('so does a copy of the whole folder', async (t) => {
  t.same(testsOf(releasedFolder()), ALL_PASS)
})

t.test('and one in which every definition was edited', async (t) => {
  const libraries = Object.entries(releasedLibraries())
  const edited = folderWith(
    Object.fromEntries(libraries.map(([n, one]) => [`${n}.yaml`, withEveryExpressionEdited(one)])),
  )
  t.same(testsOf(withoutLibraries(), [edited]), ALL_PASS)
})

t.test('every released name can still be used, with the same number of arguments', async (t) => {
  const uses = Object.values(releasedLibraries()).flatMap(({ spec }) => [
    ...Object.keys({ ...spec.data, ...spec.let }),
    ...Object.entries(spec.functions ?? {}).map(([name, { args = [] }]) => `${name}(${args.map(() => 'any')})`),
    ...Object.keys(spec.indexes ?? {}).map((name) => `cluster.find('${name}', 'key')`),
    ...Object.keys(spec.kinds ?? {}).map((name) => `cluster.list('${name}')`),
  ])
  t.equal(uses.length, 403)
  const functions = Object.fromEntries(uses.map((use, position) => [`use${position}`, { args: ['any'], return: use }]))
  t.doesNotThrow(() => load(library({ functions }), { bundled: true }))
})

t.test('the recorded digests are those of the release', async (t) => {
  const definitions = Object.values(releasedLibraries()).flatMap(({ spec }) =>
    Object.entries({ ...spec.kinds, ...spec.data, ...spec.let, ...spec.functions, ...spec.indexes }),
  )
  t.same(
    definitions.filter(([name, spec]) => !isAsReleased(name, spec)),
    [],
  )
})

t.test('a flat name costs nothing until it is used, and then draws one notice', async (t) => {
  const indexesOf = (set) => set.needs.indexes.map(({ name }) => name)
  const plain = load(policy('plain', { kinds: ['Ingress'] }, { action: 'warn' }), { bundled: true })
  t.same(plain.notices, [])
  t.notOk(indexesOf(plain).includes('ingresses'))

  const when = "forNginx && cluster.seen('ingresses', 'all').size() > 0"
  const users = ['a', 'b'].map((name) => policy(name, { kinds: ['Ingress'], when }, { action: 'warn', when }))
  const old = load(users, { bundled: true })
  t.match(old.notices, [{ message: 'forNginx (now nginx.serves(object)), ingresses.', position: { file: /0.yaml$/ } }])
  t.equal(old.notices.length, 1)
  t.ok(indexesOf(old).includes('ingresses'))
  t.ok(old.slots.count > plain.slots.count)
})

t.test('copies of the bundled policies draw one notice between them', async (t) => {
  const { notices } = loadPolicySet({ directories: [releasedFolder()], bundled: true })
  t.match(notices, [{ message: /deprecated names.*Delete it if you did not edit it/ }])
  t.equal(notices.length, 1)
})

t.test('every released policy and rule can still be named in a config', async (t) => {
  const { policies } = loadPolicySet({ directories: [releasedFolder()], bundled: false })
  const settingsOf = ({ rules }) => ({ rules: Object.fromEntries(rules.map(({ name }) => [name, { enabled: true }])) })
  const names = policies.flatMap(({ name, rules }) => [name, ...rules.map((rule) => `${name}/${rule.name}`)])
  const config = {
    policies: Object.fromEntries(policies.map((one) => [one.name, settingsOf(one)])),
    exemptions: [{ reason: 'a test', policies: names }],
  }
  t.same(loadErrors([], { bundled: true, config }), [])
  const successor = policy('ingress-backend', { kinds: ['Ingress'] }, { action: 'warn' })
  const retired = { policies: { 'backend-port-in-use': { enabled: false } } }
  t.same(loadErrors(successor, { bundled: true, config: retired }), [], "also beside an author's copy of its successor")
})
