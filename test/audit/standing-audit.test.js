// The audit's findings, without an API server: they follow a scan's, and outlast a kind that cannot be read.
import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import t from 'tap'
import { readerForAudit } from '#dist/audit/audit-reader.js'
import { compareSubjects } from '#dist/audit/roll-up.js'
import { scanState } from '#dist/audit/scan.js'
import { ClusterStore } from '#dist/cluster/store.js'
import { withDefaults } from '#dist/kube/defaults.js'
import { eventPublication } from '#dist/report/events.js'
import { REPORT_KINDS, reportPublication } from '#dist/report/policy-reports.js'
import { arbitraryCluster, identityOf, NAMESPACES } from '../support/arbitrary-cluster.js'
import { HOST_NETWORK, ingress, pod, service, workload } from '../support/cluster-objects.js'
import { load, policy } from '../support/inline-policies.js'

const bundled = load([], { bundled: true })
const ownerLabels = ['team']

function auditing(policies, state) {
  let audit
  const { needs } = readerForAudit(policies, { ownerLabels, unguardedNamespaces: [] }, (started) => (audit = started))
  const store = new ClusterStore(needs)
  const tableOf = (object) => store.table(policies.kinds.of(object))
  const put = (object) => tableOf(object).put(withDefaults(object, policies.kinds.of(object), 'default'))
  store.setVersion('1.32')
  state.forEach(put)
  for (const kind of needs.kinds) store.table(kind).markComplete()
  return {
    put,
    tableOf,
    remove: (object) => tableOf(object).remove(object.metadata.namespace ?? '', object.metadata.name),
    results(now = Date.now()) {
      audit.refresh(now)
      audit.catchUp()
      audit.refresh(now)
      return audit.results().sort(compareSubjects)
    },
  }
}

const withMetadata = (object, more) => ({ ...object, metadata: { ...object.metadata, ...more } })
const ownedBy = (kind, name, object) =>
  withMetadata(object, { ownerReferences: [{ apiVersion: 'apps/v1', kind, name, uid: '', controller: true }] })
const namespaceOf = (name, team) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { team } } })

const name = fc.constantFrom('a', 'b')
const extra = fc
  .tuple(fc.constantFrom(...NAMESPACES), name, name, fc.nat(2))
  .map(
    ([namespace, own, other, choice]) =>
      [
        namespaceOf(namespace, own),
        ownedBy('Deployment', other, workload(namespace, `${own}-1`, HOST_NETWORK, { kind: 'ReplicaSet' })),
        ownedBy('ReplicaSet', `${other}-1`, pod(namespace, `${own}-1-x`, HOST_NETWORK)),
      ][choice],
  )

t.test('through any run of changes, the findings are those of a scan', async (t) => {
  let count = 0
  const extras = fc.array(extra, { minLength: 12, maxLength: 12 })
  const property = fc.property(arbitraryCluster, arbitraryCluster, extras, fc.nat(), (initial, drawn, made, pick) => {
    const state = new Map([...initial, ...made.slice(6)].map((object) => [identityOf(object), object]))
    const audit = auditing(bundled, [...state.values()])
    for (let turn = 0; turn < 6; turn++) {
      const gone = [...state.values()][(pick * (turn + 1)) % state.size]
      state.delete(identityOf(gone))
      audit.remove(gone)
      for (const object of [drawn[turn], made[turn]]) {
        state.set(identityOf(object), object)
        audit.put(object)
      }
      const sorted = [...state.values()].sort((a, b) => (a.metadata.name > b.metadata.name ? -1 : 1))
      const { objects } = scanState(sorted, bundled, {
        namespaces: [],
        version: '1.32',
        unguardedNamespaces: [],
        now: 0,
        ownerLabels,
      })
      const expected = objects.filter(({ findings, skipped }) => findings.length + skipped.length > 0)
      if (!isDeepStrictEqual(audit.results(), expected)) t.strictSame(audit.results(), expected)
      count += expected.length
    }
  })
  fc.assert(property, { seed: 13, numRuns: 25 })
  t.ok(count > 1000, `${count} objects with findings were compared`)
})

t.test('a kind that cannot be read leaves findings stale', async (t) => {
  const [site, web] = [ingress('shop', 'web'), service('shop', 'web')]
  const audit = auditing(bundled, [site])
  const staleness = () =>
    audit
      .results()
      .flatMap(({ findings }) => findings)
      .filter(({ rule }) => rule === 'missing-service')
      .map(({ stale = false }) => stale)
  t.same(staleness(), [false])
  for (const unread of [site, web]) {
    const table = audit.tableOf(unread)
    table.clear()
    table.markIncomplete('forbidden')
    t.same(staleness(), [true], `without ${unread.kind} objects`)
    audit.put(site)
    table.markComplete()
    t.same(staleness(), [false], 'and with them again')
  }

  const table = audit.tableOf(site)
  table.clear()
  table.markIncomplete('forbidden')
  audit.results()
  table.markComplete()
  t.same(staleness(), [], 'an object that went meanwhile is cleared')
})

t.test("an object's label comes before its namespace's, and both are followed", async (t) => {
  const site = ingress('shop', 'web')
  const audit = auditing(bundled, [site, namespaceOf('shop', 'sales')])
  const labels = () => audit.results()[0].findings[0].labels
  t.same(labels(), { team: 'sales' })
  audit.put(namespaceOf('shop', 'growth'))
  t.same(labels(), { team: 'growth' })
  audit.put(withMetadata(site, { labels: { team: 'web', other: 'x' } }))
  t.same(labels(), { team: 'web' })
})

t.test('a Secret is judged without its data, and a large object without being kept', async (t) => {
  const message = '${object.data.key.size()} ${object.metadata.labels.team}'
  const policies = load(policy('all', { kinds: ['Secret', 'ConfigMap'] }, { action: 'warn', message }))
  const metadata = { namespace: 'shop', name: 'a', uid: 'one', labels: { team: 'web' } }
  const [secret, large] = ['Secret', 'ConfigMap'].map((kind) => ({
    apiVersion: 'v1',
    kind,
    metadata,
    data: { key: 'x'.repeat(20_000) },
  }))
  const audit = auditing(policies, [secret, large])
  t.match(audit.results(), [{ findings: [{ message: '20000 web' }] }, { uid: 'one', findings: [{ message: '0 web' }] }])
  audit.remove(large)
  t.equal(audit.results().length, 1)
})

t.test('what is published stays the same as Pods come and go', async (t) => {
  const policies = load(policy('pods', { kinds: ['Pod'] }, { action: 'deny' }))
  const podOf = (name) => ownedBy('DaemonSet', 'agent', pod('shop', name, HOST_NETWORK))
  const audit = auditing(policies, [workload('shop', 'agent', HOST_NETWORK, { kind: 'DaemonSet' }), podOf('agent-a')])
  const publications = [eventPublication('test'), reportPublication(REPORT_KINDS.policyreport[0], 'test')]
  const published = () => publications.flatMap((one) => one.objectsFor(audit.results()[0]))
  const before = published()
  t.match(before[0].message, '(Seen in its Pods.) If made again, its Pods would be denied.')
  audit.put(podOf('agent-b'))
  audit.remove(podOf('agent-a'))
  t.same(published(), before)
})

t.test('an exemption that expires brings its findings back', async (t) => {
  const expires = Date.now() + 3_600_000
  const config = { exemptions: [{ reason: 'a test', kinds: ['Service'], expires: new Date(expires).toISOString() }] }
  const audit = auditing(load(policy('all', { kinds: ['Service'] }, { action: 'warn' }), { config }), [
    service('shop', 'web'),
  ])
  t.equal(audit.results().length, 0)
  t.capture(Date, 'now', () => expires)
  t.equal(audit.results(expires).length, 1)
})
