// What a change is told that it breaks, and when it is told nothing.
import t from 'tap'
import { Clock } from '#dist/cel/meter.js'
import { readerWithDependents } from '#dist/audit/watched-cluster.js'
import { ClusterStore } from '#dist/cluster/store.js'
import { warningsOf } from '#dist/webhook/warnings.js'
import { brokenBy, watching } from '../support/changes.js'
import { controllerPod, ingress, ingressClass, pod, service, workload } from '../support/cluster-objects.js'
import { load, policy } from '../support/inline-policies.js'
import { times } from '../support/times.js'

const bundled = load([], { bundled: true })
const APP = { containers: [{ name: 'app', image: 'app:1' }] }
const web = service('shop', 'web')
const site = (name, options) => ingress('shop', name, { className: 'nginx', backend: 'web', ...options })
const EDGE = [ingressClass('nginx'), workload('edge', 'controller', controllerPod(101))]
const SHOP = [...EDGE, workload('shop', 'web', APP), web, site('web')]
const NO_SERVICE = ['Ingress shop/web ingress-backend/missing-service']
const terminating = (object) => ({
  ...object,
  metadata: { ...object.metadata, deletionTimestamp: '2030-01-01T00:00:00Z' },
})

t.test('the warning is at the change, and names the object, its field and both ways out', async (t) => {
  const verdict = watching(bundled, SHOP).review(web, service('shop', 'web', 81))
  t.match(verdict.findings, {
    length: 1,
    0: { kind: 'Service', name: 'web', field: 'spec.ports[0]', action: 'warn', outcome: 'warned' },
  })
  t.equal(verdict.findings[0].value, undefined, 'the value for the Ingress is not offered for the Service')
  t.match(warningsOf(verdict, 'validate'), [
    /^Service shop.web spec.ports.0. .ingress-backend.: This would break Ingress shop.web: Service web has no TCP port 80/,
  ])
  t.match(verdict.findings[0].fix, /^Drop this change. Or, for Ingress shop.web: Use a port/)
  t.match(verdict.findings[0].message, /Seen at spec.rules.*port.number/)
})

t.test("an author's denial of a dependent is only a warning of the change, in any mode", async (t) => {
  const when = "!cluster.get('Service', request.namespace, request.name).hasValue()"
  const needy = policy('needy', { kinds: ['Deployment'] }, { action: 'deny', when })
  for (const mode of ['enforce', 'dry-run']) {
    const { findings } = watching(load(needy, { mode }), SHOP).review(web, null)
    t.same(
      findings.map(({ outcome, wouldBe, message }) => [outcome, wouldBe, message]),
      [['warned', undefined, 'This would break Deployment shop/web: found']],
    )
  }
})

t.test('it is quiet', async (t) => {
  const deleting = (state, options) => brokenBy(watching(bundled, state).review(web, null, options))
  t.same(deleting(SHOP), NO_SERVICE, 'except here')

  const wrongPort = service('shop', 'web', 81)
  t.same(
    brokenBy(watching(bundled, [...SHOP, wrongPort]).review(wrongPort, service('shop', 'web', 82))),
    [],
    'of an old fault',
  )
  for (const name of ['generic-garbage-collector', 'namespace-controller']) {
    t.same(deleting(SHOP, { username: `system:serviceaccount:kube-system:${name}` }), [], `to the ${name}`)
  }
  const leaving = terminating({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } })
  t.same(deleting([...SHOP, leaving]), [], 'in a namespace that is being deleted')
  t.same(brokenBy(watching(bundled, [...SHOP, leaving]).review(EDGE[0], null)), [], 'and of what is in one')
  t.same(deleting([...SHOP, terminating(site('web'))]), [], 'of a dependent that is being deleted')
  t.same(brokenBy(watching(bundled, SHOP).review(terminating(web), null)), [], 'of a deletion that has begun')

  const bare = pod('shop', 'web', APP)
  const labelled = { ...bare, metadata: { ...bare.metadata, labels: { app: 'web' } } }
  const { review } = watching(bundled, [...EDGE, labelled, web, site('web')])
  t.same(brokenBy(review(labelled, null)), [], 'of a Pod that goes')
  t.match(
    brokenBy(review(labelled, bare)),
    [/^Service shop.web service-selector/],
    'but not of one that loses its label',
  )
})

t.test('a fault that the object itself is told of is not said again', async (t) => {
  const holding = (name) =>
    workload('shop', name, { containers: [{ ...APP.containers[0], ports: [{ containerPort: 80, hostPort: 80 }] }] })
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'only' } }
  const { findings } = watching(bundled, [node, holding('first')]).review(null, holding('second'))
  t.same(
    findings.map(({ rule, breaks }) => [rule, breaks]),
    [['port-taken', undefined]],
  )
})

t.test('dependents follow the cluster', async (t) => {
  const { review, apply } = watching(bundled, SHOP)
  const other = service('shop', 'other')
  apply(null, other)
  t.same(brokenBy(review(other, null)), [])
  apply(site('web'), site('web', { backend: 'other' }))
  t.same(brokenBy(review(other, null)), NO_SERVICE)
  t.same(brokenBy(review(web, null)), [])
  apply(site('web'), null)
  t.same(brokenBy(review(other, null)), [])
})

t.test('a large object is a dependent too', async (t) => {
  const large = site('web', { annotations: { notes: 'x'.repeat(100_000) } })
  t.same(brokenBy(watching(bundled, [...SHOP, large]).review(web, null)), NO_SERVICE)
})

t.test('an object that is too deep to be copied is left out, and costs the view nothing else', async (t) => {
  const issuer = (leaf) => ({
    ...{ apiVersion: 'cert-manager.io/v1', kind: 'Issuer', metadata: { namespace: 'shop', name: 'deep' } },
    spec: JSON.parse(`${'{"a":'.repeat(9900)}${leaf}${'}'.repeat(9900)}`),
  })
  const failures = []
  const store = new ClusterStore(readerWithDependents(bundled).needs, (failure) => failures.push(failure))
  const kind = bundled.kinds.of(issuer(1))
  for (const leaf of [1, 2]) store.table(kind).put(issuer(leaf))
  t.equal(store.get(kind, 'shop', 'deep').kind, 'Issuer')
  t.match(failures, { length: 2, 0: { index: 'stored-objects', name: 'deep' } })
})

t.test('among many dependents', async (t) => {
  const { review } = watching(bundled, [...SHOP, ...times(299, (n) => site(`site-${n}`))])
  const all = warningsOf(review(web, null), 'validate')
  const told = all.filter((line) => line.includes('This would break Ingress')).length
  t.match(all.at(-1), `This would also break ${300 - told} more objects: Ingress shop/site-`)
  t.match(all.at(-1), /site-\d+, \.\.\.$/, 'and is cut between two names')
  t.ok(all.join('').length <= 3072)

  let turns = 40
  const cut = review(web, null, { clock: new Clock(() => turns-- > 0) })
  t.equal(brokenBy(cut).length, 40)
  const lines = warningsOf(cut, 'validate')
  t.match(lines.at(-1), 'Of 300 stored objects that this change may break, time ran out for 260')
  t.ok(lines.join('').length <= 3072)
})

t.test("the operator's settings", async (t) => {
  const withConfig = (config) => load([], { bundled: true, config })
  const moving = (config) => brokenBy(watching(withConfig(config), SHOP).review(web, service('shop', 'web', 81)))
  const exempting = (exemption) => ({ exemptions: [{ reason: 'a test', ...exemption }] })
  t.same(moving(exempting({ users: ['other'] })), ['Ingress shop/web ingress-backend/missing-port'])
  t.same(moving(exempting({ users: ['dev'] })), [], 'an exemption of the change')
  t.same(moving(exempting({ kinds: ['Ingress'] })), [], 'an exemption of the dependent')
  t.same(moving(exempting({ policies: ['backend-port-in-use/missing-port'] })), [], 'an exemption from a retired rule')
  t.same(moving({ policies: { 'backend-port-in-use': { enabled: false } } }), [], 'a retired policy that is off')
  t.match(withConfig({ policies: { 'backend-port-in-use': { action: 'deny' } } }).notices, [{ message: /retired/ }])
})
