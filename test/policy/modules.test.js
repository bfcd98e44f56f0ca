import { join } from 'node:path'
import t from 'tap'
import { formatTestRun } from '#dist/report/test-run.js'
import { runTests } from '#dist/testing/run-tests.js'
import { folderWith, library, load, loadErrors, pod, policy, review, workload } from '../support/inline-policies.js'

const teams = library(
  {
    exports: ['owners', 'ownerOf', 'byOwner'],
    data: { owners: { web: 'shop' }, fallback: 'nobody' },
    functions: {
      ownerOf: { args: ['object'], return: 'owners[?object.metadata.name].orValue(fallback)' },
      secret: { return: "'hidden'" },
    },
    indexes: { byOwner: { kinds: ['Pod'], keys: 'ownerOf(object)', value: 'object.metadata.name' } },
  },
  'house-teams',
)
const saying = (message, spec = {}) =>
  policy('p', { kinds: ['Workload'], imports: ['house-teams'], ...spec }, { action: 'warn', message })
const said = (documents, object = pod(), options = {}) =>
  review(load(documents, options), object, options).findings.find((finding) => finding.policy === 'p')?.message
const reasonOf = (documents, options) => loadErrors(documents, options)[0]?.reason

t.test('an import gives qualified names for tables, functions and indexes', async (t) => {
  const message =
    "${houseTeams.owners.web} ${houseTeams.ownerOf(object)} ${cluster.seen('houseTeams.byOwner', 'nobody')}"
  t.equal(said([teams, saying(message)], pod(), { state: [pod({}, { name: 'db' })] }), 'shop shop ["db"]')
})

t.test('a function answers about the object that it is given', async (t) => {
  const message = '${houseTeams.ownerOf(object)} ${houseTeams.ownerOf(oldObject)} ${houseTeams.ownerOf(object)}'
  t.equal(said([teams, saying(message)], pod(), { oldObject: pod({}, { name: 'db' }) }), 'shop nobody shop')
})

t.test('podSpecOf finds the pod of any workload', async (t) => {
  const template = { spec: { containers: [{ name: 'job', image: 'a' }] } }
  const cronJob = {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { name: 'c' },
    spec: { jobTemplate: { spec: { template } } },
  }
  const documents = [teams, saying('${podSpecOf(object) == podSpec && podMetaOf(object) == podMeta}')]
  for (const object of [pod(), workload('Deployment'), cronJob]) t.equal(said(documents, object), 'true', object.kind)
})

t.test('what is out of reach says why', async (t) => {
  const flat = library({ data: { zones: [] } })
  const cases = [
    [saying('${houseTeams.secret()}'), 'The module house-teams does not export "secret".'],
    [saying('${houseTeams.fallback}'), 'The module house-teams does not export "fallback".'],
    [saying('${houseTeams.ownrOf(object)}'), 'Did you mean "houseTeams.ownerOf"?'],
    [saying('${houseTeams.ownerOf(object)}', { imports: [] }), 'Add house-teams to "imports"'],
    [saying('${houseTeams.owners}', { imports: undefined }), 'Add house-teams to "imports"'],
    [saying('${house-teams.ownerOf(object)}'), 'Write the module house-teams as houseTeams.'],
    [saying('${house-teams.owners}', { let: { house: '1' } }), 'Write the module house-teams as houseTeams.'],
    [saying('${ownerOf(object)}'), 'Did you mean "houseTeams.ownerOf"?'],
    [saying('${greatest(1, 2)}'), 'Did you mean "math.greatest"?'],
    [saying('${zones}'), '"zones" is a flat name'],
    [saying('x', { imports: ['house-taems'] }), 'There is no module "house-taems". Did you mean "house-teams"?'],
    [saying('x', { imports: ['shared'] }), 'A library is a module once it has "exports".'],
    [saying('x', { let: { houseTeams: '1' } }), '"houseTeams" is the name of an import.'],
    [saying('${[1].map(houseTeams, 2)}'), '"houseTeams" is the name of an import.'],
    [library({ exports: ['absent'] }, 'other'), 'This module defines no "absent".'],
    [library({ exports: [] }, 'math'), 'The name "math" is built in.'],
  ]
  for (const [document, reason] of cases) t.match(reasonOf([teams, flat, document]), reason)
})

t.test('a circle of modules is refused, at the import that closes it', async (t) => {
  const module = (name, imported) => library({ imports: [imported], exports: [] }, name)
  t.match(loadErrors([module('a', 'b'), module('b', 'c'), module('c', 'a')]), [
    { reason: 'in a circle: a -> b -> c -> a.', position: { file: /2.yaml$/, excerpt: '- a' } },
  ])
})

t.test('a copy of a bundled module overrides only the definitions that it holds', async (t) => {
  const copy = library(
    { exports: [], functions: { id: { args: ['object'], return: "'own ' + name(object)" } } },
    'meta',
  )
  const user = saying('${meta.id(object)}, ${meta.name(object)}', { imports: ['meta'] })
  t.equal(said([copy, user], pod(), { bundled: true }), 'own web, web')
})

t.test('a place is followed through a function, also where it does not exist yet', async (t) => {
  const rule = { action: 'mutate', value: 'shop' }
  const rules = [
    policy('p', { kinds: ['Pod'], imports: ['meta'] }, { ...rule, field: "meta.annotations(object)['team']" }),
    policy('p', { kinds: ['Pod'] }, { ...rule, field: "annotations['team']" }),
  ]
  for (const one of rules) {
    t.same(review(load(one, { bundled: true }), pod()).object.metadata.annotations, { team: 'shop' })
  }
})

t.test('findFirst stops at the first match, and atMost turns too long a list into a skip', async (t) => {
  t.equal(
    said([teams, saying('${[1, 2, 0].findFirst(n, 4 / n == 2).value()} ${[1].findFirst(n, n > 1).hasValue()}')]),
    '2 false',
  )
  const bounded = (limit) =>
    policy('p', { kinds: ['Pod'] }, { action: 'warn', when: `2 in atMost([1, 2], ${limit}, 'numbers')` })
  t.match(review(load(bounded(2)), pod()), { findings: [{ policy: 'p' }] })
  t.match(review(load(bounded(1)), pod()), { findings: { length: 0 }, skipped: [{ reason: 'more than 1 numbers' }] })
})

t.test('grouped keeps the order of items, and setOf takes repeated names', async (t) => {
  const message = "${[grouped([1, 2, 3], ['a', '__proto__', 'a']), setOf(['a', 'a'])]}"
  t.equal(said([teams, saying(message)]), '[{"a": [1, 3], "__proto__": [2]}, {"a": true}]')
  t.match(review(load([teams, saying('${grouped([1], [])}')]), pod()).errors, [{ message: 'one string as a key' }])
})

t.test('a test beside a module evaluates expressions inside it', async (t) => {
  const cases = [
    { name: 'private', expression: 'secret()', value: 'hidden' },
    { name: 'about the object', object: pod(), expression: 'ownerOf(object)', value: 'shop' },
    { name: 'an empty optional', expression: "owners[?'db']", value: null },
    { name: 'unknown', unknown: 'all', expression: "cluster.find('byOwner', 'shop')", value: 'unknown' },
    { name: 'wrong', expression: 'fallback', value: 'somebody' },
    { name: 'misspelt', expression: 'fallbak', value: 1 },
  ]
  const folder = folderWith({ 'teams.yaml': teams, 'teams.test.yaml': { cases } })
  const report = formatTestRun(runTests([join(folder, 'teams.test.yaml')], { directories: [], bundled: false }, 0))
  t.match(report, /wrong\n {2}- expected "somebody"\n {2}\+ got {6}"nobody"/)
  t.match(report, /teams.test.yaml:\d+:\d+: There is no variable "fallbak"/)
  t.match(report, '4 passed, 2 failed')
})

t.test('an export that lacks its qualifier is pointed out', async (t) => {
  t.match(reasonOf([teams, saying('${owners.web}')]), 'Did you mean "houseTeams.owners"?')
})
