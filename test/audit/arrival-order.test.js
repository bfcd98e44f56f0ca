import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { allWithDefaults } from '#dist/kube/defaults.js'
import { admitOffline } from '#dist/audit/offline-admission.js'
import { offlineView } from '#dist/cluster/offline-view.js'
import { ClusterStore } from '#dist/cluster/store.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { arbitraryCluster, identityOf } from '../support/arbitrary-cluster.js'

const policies = loadPolicySet({ directories: [], bundled: true })
const { kinds, needs } = policies
const cluster = arbitraryCluster.map((objects) => allWithDefaults(objects, kinds, 'default'))
const withShuffle = cluster.chain((objects) =>
  fc.tuple(fc.constant(objects), fc.shuffledSubarray(objects, { minLength: objects.length })),
)
const verdicts = (objects, view) => objects.map((object) => admitOffline(object, policies, view, { now: 0 }))

t.test('a verdict depends on what the cluster holds, not on how it came to hold it', async (t) => {
  const rulesFired = new Set()
  const property = fc.property(withShuffle, cluster, ([objects, shuffled], earlier) => {
    const store = new ClusterStore(needs, assert.ifError)
    store.setVersion('1.34')
    for (const kind of needs.kinds) store.table(kind).markComplete()
    for (const object of earlier) store.table(kinds.of(object)).put(object)
    // Fills the caches that the changes must then invalidate.
    verdicts(objects, store)
    for (const object of shuffled) store.table(kinds.of(object)).put(object)
    const present = new Set(objects.map(identityOf))
    for (const object of earlier.filter((each) => !present.has(identityOf(each)))) {
      store.table(kinds.of(object)).remove(object.metadata.namespace ?? '', object.metadata.name)
    }

    const expected = verdicts(objects, offlineView(needs, kinds, objects, { complete: true, version: '1.34' }))
    assert.deepEqual(verdicts(objects, store), expected)
    assert.deepEqual(
      expected.flatMap(({ errors, skipped }) => [...errors, ...skipped]),
      [],
    )
    for (const { policy, rule } of expected.flatMap(({ findings }) => findings)) rulesFired.add(`${policy}/${rule}`)
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 6, numRuns: 60 }))
  t.ok(rulesFired.size >= 10, `${rulesFired.size} rules took part`)
})
