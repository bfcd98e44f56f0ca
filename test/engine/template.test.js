// A workload's template is judged as its Pods will be.
import t from 'tap'
import { warningsOf } from '#dist/webhook/warnings.js'
import { load, pod, policy, review, workload } from '../support/inline-policies.js'

const EACH_CONTAINER = { kinds: ['Workload'], for: { c: 'podSpec.containers' } }
const mirror = (rule, spec) =>
  policy(
    'mirror',
    { ...EACH_CONTAINER, ...spec },
    { action: 'mutate', when: "!c.image.contains('/')", field: 'c.image', value: 'corp.io/${c.image}', ...rule },
  )
const denying = (when, rule) => policy('deny', EACH_CONTAINER, { action: 'deny', when, field: 'c.image', ...rule })
const foreign = denying("!c.image.startsWith('corp.io/')")
const withImage = (image, metadata) => workload('Deployment', { containers: [{ name: 'app', image }] }, metadata)
const deployment = withImage('app:1')
const fates = ({ findings }) => findings.map((one) => one.pods ?? one.softened ?? one.wouldBe ?? one.outcome)

const cronJob = {
  apiVersion: 'batch/v1',
  kind: 'CronJob',
  metadata: { name: 'web' },
  spec: { schedule: '@daily', jobTemplate: { spec: { template: { spec: pod().spec } } } },
}

for (const object of [deployment, cronJob, workload('StatefulSet')]) {
  t.test(`a ${object.kind} whose Pods will be mended is warned, not denied, and stored as it is`, async (t) => {
    const verdict = review(load([mirror(), foreign]), object)
    t.same(fates(verdict), ['patched'])
    t.equal(verdict.object, verdict.request.object)
    t.match(warningsOf(verdict, 'validate'), ['its Pods will be patched to "corp.io/app:1"'])
  })
}

t.test('what no patch mends is denied', async (t) => {
  t.same(fates(review(load([mirror(), foreign]), withImage('other.io/app'))), ['denied'])
})

t.test('a rule for Pods alone counts, and one that never sees Pods does not', async (t) => {
  t.same(fates(review(load([mirror({}, { kinds: ['Pod'] }), foreign]), deployment)), [])
  const verdict = review(load([mirror({}, { kinds: ['Deployment'] }), foreign]), deployment)
  t.same(fates(verdict), ['denied', 'unpatched'])
  t.match(warningsOf(verdict, 'validate'), ['this rule will not patch its Pods'])
})

t.test('a patch in doubt is not made', async (t) => {
  const doubted = mirror({ doubt: "${true ? 'Perhaps not.' : ''}" })
  t.same(fates(review(load([doubted, foreign]), deployment)), ['denied', 'warned'])
})

t.test('a patch in dry-run counts only for rules in dry-run', async (t) => {
  const config = { policies: { mirror: { mode: 'dry-run' } } }
  const verdict = review(load([mirror(), foreign], { config }), deployment)
  t.match(verdict.findings, [{ outcome: 'denied' }, { pods: 'would-be-patched' }])
  t.match(warningsOf(verdict, 'validate'), [/Dry-run: .* its Pods would be patched/])
  t.same(fates(review(load([mirror(), foreign], { mode: 'dry-run' }), deployment)), ['would-be-patched'])
})

t.test('exemptions count as they will for the Pods, which a controller creates', async (t) => {
  const exempting = (scope) => {
    const config = { exemptions: [{ reason: 'a test', policies: ['mirror'], ...scope }] }
    return fates(review(load([mirror(), foreign], { config }), deployment))
  }
  t.same(exempting({ users: ['dev'] }), [])
  t.same(exempting({ namespaces: ['shop'] }), ['denied'])
  t.same(exempting({ names: ['web*'] }), ['denied'])
  t.same(exempting({ kinds: ['Pod'] }), ['denied', 'unpatched'])
  t.same(exempting({ groups: ['system:serviceaccounts:kube-system'] }), ['denied', 'unpatched'])
})

t.test("a rule that judges controllers' objects sees the patches too", async (t) => {
  const set = load([mirror(), denying("!c.image.startsWith('corp.io/')", { controllerMade: 'judge' })])
  const username = 'system:serviceaccount:kube-system:deployment-controller'
  t.same(fates(review(set, workload('ReplicaSet'), { username })), [])
})

t.test('the old template has its patches as well', async (t) => {
  const banned = load([mirror(), denying("c.image == 'corp.io/app:1'")])
  t.same(fates(review(banned, deployment)), ['denied', 'patched'])
  t.same(fates(review(banned, deployment, { oldObject: deployment })), ['existing', 'patched'])
  const pinned = load([mirror(), denying('c.image != dyn(oldObject).spec.template.spec.containers[0].image')])
  t.same(fates(review(pinned, deployment, { oldObject: deployment })), ['patched'])
  t.same(fates(review(pinned, withImage('app:2'), { oldObject: deployment })), ['denied', 'patched'])
})

t.test('a patch that another brings about is announced too', async (t) => {
  const pull = { when: "c.image.startsWith('corp.io/')", field: 'c.imagePullPolicy', value: 'Always' }
  const set = load([mirror(), policy('pull', EACH_CONTAINER, { action: 'mutate', ...pull })])
  t.same(fates(review(set, deployment)), ['patched', 'patched'])
})

t.test('an added container has its defaults, and a finding about it names the rule that adds it', async (t) => {
  const append = { name: 'proxy', image: 'proxy:latest' }
  const sidecar = policy('sidecar', { kinds: ['Pod'] }, { action: 'mutate', field: 'podSpec.containers', append })
  const verdict = review(load([sidecar, denying("c.imagePullPolicy == 'Always'")]), deployment)
  t.same(verdict.errors, [])
  t.match(verdict.findings, [{ field: 'spec.template.spec.containers[1].image', addedBy: 'sidecar/r0' }])
})
