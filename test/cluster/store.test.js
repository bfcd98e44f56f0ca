import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { Unknown } from '#dist/cel/values.js'
import { IndexFailureLog } from '#dist/cluster/index-failure-log.js'
import { offlineView } from '#dist/cluster/offline-view.js'
import { ClusterStore } from '#dist/cluster/store.js'
import { builtInKind, KindRegistry } from '#dist/kube/kinds.js'
import { plainVersion } from '#dist/kube/version.js'
import { CONFIG_MAP, configMap, labelIndex, needsOf, recordingLog, SECRET, SERVICE } from '../support/cluster-needs.js'

const byTeam = labelIndex('team', [CONFIG_MAP])
const values = (entries) => entries.map(({ value }) => value)
const offline = (objects, options) => offlineView(needsOf([], [byTeam]), new KindRegistry(), objects, options)

function completeStore(needs, onIndexFailure) {
  const store = new ClusterStore(needs, onIndexFailure)
  for (const kind of needs.kinds) store.table(kind).markComplete()
  return store
}

t.test('until a kind is complete, only what is there is known', async (t) => {
  const store = new ClusterStore(needsOf([CONFIG_MAP], [byTeam]))
  const table = store.table(CONFIG_MAP)
  table.put(configMap('a', 'one', { team: 'red' }))
  t.has(store.get(CONFIG_MAP, 'a', 'one'), { metadata: { name: 'one' } })
  t.strictSame(values(store.seen(byTeam, 'red')), ['one'])
  for (const answer of [store.get(CONFIG_MAP, 'a', 'two'), store.list(CONFIG_MAP, 'a'), store.find(byTeam, 'red')]) {
    t.type(answer, Unknown)
  }

  table.markComplete('a')
  t.equal(store.get(CONFIG_MAP, 'a', 'two'), undefined)
  t.equal(store.list(CONFIG_MAP, 'a').length, 1)
  table.put(configMap('b', 'other', { team: 'red' }))
  t.strictSame(values(store.find(byTeam, 'red', 'a')), ['one'])
  t.type(store.find(byTeam, 'red', 'b'), Unknown)
  for (const answer of [store.get(CONFIG_MAP, 'b', 'two'), store.list(CONFIG_MAP), store.find(byTeam, 'red')]) {
    t.type(answer, Unknown)
  }
})

t.test('an index over several kinds is known only when all are', async (t) => {
  const index = labelIndex('team', [SERVICE, CONFIG_MAP])
  const store = new ClusterStore(needsOf([], [index]))
  for (const kind of index.kinds) store.table(kind).put({ metadata: configMap('a', 'same', { team: 'red' }).metadata })
  store.table(SERVICE).markComplete()
  t.match(store.find(index, 'red').message, /^ConfigMap objects are unknown/)
  store.table(CONFIG_MAP).markComplete()
  t.strictSame(
    store.find(index, 'red').map(({ kind }) => kind.id),
    ['ConfigMap', 'Service'],
  )
})

t.test('of a kind that only indexes read, only the indexed objects leave a trace', async (t) => {
  const store = completeStore(needsOf([], [byTeam]))
  const table = store.table(CONFIG_MAP)
  table.put(configMap('a', 'one', { team: 'red' }))
  table.put(configMap('a', 'two'))
  t.equal(table.size, 1)
  t.type(store.get(CONFIG_MAP, 'a', 'one'), Unknown)
  table.put(configMap('a', 'one'))
  t.equal(table.size, 0)
  t.strictSame(store.find(byTeam, 'red'), [])
})

t.test('entries are computed once per change, and answers are reused until then', async (t) => {
  const index = labelIndex('team', [CONFIG_MAP])
  const calls = t.capture(index, 'entryFor', index.entryFor)
  const store = completeStore(needsOf([CONFIG_MAP], [index]))
  store.table(CONFIG_MAP).put(configMap('a', 'one', { team: 'red' }))
  const [found, listed] = [store.find(index, 'red'), store.list(CONFIG_MAP)]
  t.equal(store.find(index, 'red'), found)
  t.equal(store.list(CONFIG_MAP), listed)
  t.equal(calls().length, 1)

  store.table(CONFIG_MAP).put(configMap('a', 'two', { team: 'red' }))
  t.strictSame([found.length, listed.length], [1, 1], 'an answer that was given never changes')
  t.strictSame(values(store.find(index, 'red')), ['one', 'two'])
})

t.test('an index that fails on one object loses only that object, loudly', async (t) => {
  const log = recordingLog()
  const failures = new IndexFailureLog(log)
  const store = completeStore(needsOf([CONFIG_MAP], [byTeam]), failures.record)
  store.table(CONFIG_MAP).put(configMap('a', 'good', { team: 'red' }))
  store.table(CONFIG_MAP).put(configMap('b', 'odd', { team: 'red' }))
  for (let change = 0; change < 50; change++) store.table(CONFIG_MAP).put(configMap('b', 'odd', { team: 7 }))
  t.strictSame(values(store.find(byTeam, 'red')), ['good'])
  t.ok(store.get(CONFIG_MAP, 'b', 'odd').metadata)
  t.match(log.lines[0], { level: 'error', index: 'by-team', namespace: 'b', name: 'odd', error: /not a function/ })
  t.equal(log.lines.length, 10, 'the log is not flooded')
  t.equal(failures.counts.get('by-team'), 50)
})

t.test('a new pass keeps answering, then drops what it did not meet', async (t) => {
  const store = completeStore(needsOf([CONFIG_MAP], [byTeam]))
  const table = store.table(CONFIG_MAP)
  for (const name of ['gone', 'kept']) table.put(configMap('a', name, { team: 'red' }))
  table.beginPass()
  table.put(configMap('a', 'kept', { team: 'red' }))
  t.strictSame(values(store.find(byTeam, 'red')), ['gone', 'kept'])
  table.sweep()
  t.strictSame(values(store.find(byTeam, 'red')), ['kept'])
})

t.test('after any history, the store answers from the last copies alone, in order', async (t) => {
  const change = fc.record({
    namespace: fc.constantFrom('a', 'a-b', 'b'),
    name: fc.constantFrom('__proto__', 'constructor', 'x', 'y'),
    team: fc.option(fc.constantFrom('red', 'blue', 'red,blue', 'red,red')),
  })
  const property = fc.property(fc.array(change, { maxLength: 40 }), (changes) => {
    const store = completeStore(needsOf([CONFIG_MAP], [byTeam]))
    const model = new Map()
    for (const { namespace, name, team } of changes) {
      if (team === null) store.table(CONFIG_MAP).remove(namespace, name)
      else store.table(CONFIG_MAP).put(configMap(namespace, name, { team }))
      model.set(`${namespace} ${name}`, team)
      const expected = (key) => [...model.keys()].filter((id) => model.get(id)?.includes(key)).sort()
      const id = ({ namespace, name }) => `${namespace} ${name}`
      assert.deepEqual(
        store.list(CONFIG_MAP).map(({ metadata }) => id(metadata)),
        expected(''),
      )
      for (const key of ['red', 'blue']) assert.deepEqual(store.find(byTeam, key).map(id), expected(key))
    }
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }))
})

t.test('bookkeeping and secrets are not kept, and the original is not changed', async (t) => {
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{}', kept: 'yes' }
  const node = {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: 'n', annotations, managedFields: [{}] },
    status: { images: [{}], addresses: [] },
  }
  const original = structuredClone(node)
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's', namespace: 'a' }, data: { auth: 'YQ==' } }
  const view = offline([node, secret], { complete: true })
  t.strictSame(view.get(builtInKind('Node'), 'ignored', 'n'), {
    ...node,
    metadata: { name: 'n', annotations: { kept: 'yes' } },
    status: { addresses: [] },
  })
  t.strictSame(node, original)
  t.strictSame(view.get(SECRET, 'a', 's').data, { auth: '' })
})

t.test('offline, the objects are either the whole cluster or a part of it', async (t) => {
  const objects = [configMap('a', 'one', { team: 'red' }), configMap('a', 'one', { team: 'blue' })]
  const whole = offline(objects, { complete: true, version: '1.32' })
  t.strictSame([whole.find(byTeam, 'red').length, whole.find(byTeam, 'blue').length], [0, 1])
  t.strictSame(whole.list(SERVICE), [])
  t.equal(whole.version(), '1.32.0')
  const part = offline(objects, { complete: false })
  t.has(part.get(CONFIG_MAP, 'a', 'one'), objects[1])
  for (const answer of [part.get(SERVICE, 'a', 'one'), part.find(byTeam, 'blue'), part.version()])
    t.type(answer, Unknown)
})

t.test("versions lose their vendor's suffix", async (t) => {
  const texts = ['v1.31.4-eks-2d5f260', 'v1.30.2+k3s1', '1.29', 'latest', '1', '']
  t.strictSame(texts.map(plainVersion), ['1.31.4', '1.30.2', '1.29.0', undefined, undefined, undefined])
})
