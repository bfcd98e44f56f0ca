import { readFileSync } from 'node:fs'
import t from 'tap'
import { parse } from 'yaml'
import { BUNDLED_DIRECTORY } from '#dist/policy/source/files.js'
import { loadPolicySet, readPolicyFiles } from '#dist/policy/load.js'
import { failureCount, formatTestRun } from '#dist/report/test-run.js'
import { GUARD_TITLES } from '#dist/routing/route.js'
import { withEdits } from '#dist/testing/edits.js'
import { runTests } from '#dist/testing/run-tests.js'
import { review } from '../support/inline-policies.js'

// Loaded as an author's folder would be, so that nothing is taken on trust.
const sources = { directories: [BUNDLED_DIRECTORY], bundled: false }
const bundled = loadPolicySet(sources)
const { policies } = bundled
const rules = policies.flatMap((policy) => policy.rules)
const fileOf = (testCase) => testCase.site.position.file
const named = (some) => some.map(({ policy, name }) => `${policy}/${name}`)

const run = runTests([BUNDLED_DIRECTORY], { ...sources, directories: [] }, Date.now())
t.equal(failureCount(run), 0, 'every rule has a firing and a quiet case, and all pass', { report: formatTestRun(run) })
t.ok(run.results.length >= rules.length)

t.same(bundled.notices, [], 'no bundled policy uses a deprecated name')

t.test('a module reads only its arguments and the cluster, and has tests', async (t) => {
  const compiler = readPolicyFiles(sources).libraries()
  const readers = [...compiler.library.declared].filter(([declared, { section, file }]) => {
    if (file.content.spec.deprecated || !['let', 'functions'].includes(section)) return false
    const { roots } = (section === 'let' ? compiler.step(declared) : compiler.function(declared)).uses
    return [...roots].some((root) => root !== 'cluster')
  })
  t.same(
    readers.map(([, { home, name }]) => `${home}.${name}`),
    [],
  )
  const tested = new Set(run.results.map((result) => fileOf(result.case).replace('.test.yaml', '.yaml')))
  const files = [...compiler.library.modules.values()].map(([{ site }]) => site.position.file)
  t.same(
    files.filter((file) => !tested.has(file)),
    [],
  )
})

const denying = rules.filter(({ action, onError }) => action === 'deny' || onError === 'deny')
t.ok(denying.length > 0)

t.test('other objects never cause a denial', async (t) => {
  const denials = (object, state, version) =>
    review(bundled, object, { state, version })
      .findings.filter(({ outcome }) => outcome === 'denied')
      .map(({ policy, rule, field }) => `${policy}/${rule} at ${field}`)
  const cases = run.results.map((result) => result.case).filter(({ spec }) => 'expect' in spec)
  // Each object meets the clusters of all cases of its policy, among them those that soften its denial.
  const denyingFiles = new Set(
    run.results
      .filter(({ fired }) => fired.some(({ action }) => action === 'deny'))
      .map((result) => fileOf(result.case)),
  )
  let softened = 0
  for (const own of cases) {
    const object = withEdits(own.setting('object').value, own.spec.set ?? {}, own.site)
    const others = denyingFiles.has(fileOf(own)) ? cases.filter((other) => fileOf(other) === fileOf(own)) : [own]
    const states = new Map(others.map((other) => other.state()).map((state) => [JSON.stringify(state), state]))
    const alone = denials(object, [], own.kubeVersion())
    for (const state of [undefined, ...states.values()]) {
      const among = denials(object, state, own.kubeVersion())
      if (among.some((denial) => !alone.includes(denial))) t.fail(own.spec.name, { alone, among })
      if (among.length < alone.length) softened++
      if (state === undefined && among.length < alone.length) t.fail(`${own.spec.name} needs a cluster to be denied`)
    }
  }
  t.ok(softened > 0, 'while some soften one')
})

const judgesPods = ({ kinds }) => kinds.some(({ id }) => id === 'Pod')
t.same(
  named(denying.filter((rule) => judgesPods(rule) && !rule.sparesControllerMade)),
  [],
  "controllers' Pods are spared",
)
t.same(named(rules.filter(({ spec }) => !spec.fix)), [], 'every rule says how to fix its fault')
t.same(named(rules.filter(({ field }) => field === undefined)), [], 'and where it is')
t.same(
  policies.filter(({ summary }) => summary === '').map(({ name }) => name),
  [],
  'every policy has a summary',
)

t.test('policies and the routing model call each access control the same', async (t) => {
  const { titles } = parse(readFileSync(`${BUNDLED_DIRECTORY}/lib/migration/controls.yaml`, 'utf8')).spec.data
  t.match(titles, GUARD_TITLES)
})
