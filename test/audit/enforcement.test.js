// "Safe to enforce?", and the owners' labels, through `scan` and the audit's page.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { parseAllDocuments, stringify } from 'yaml'
import { controllerPod, HOST_NETWORK, ingress, workload } from '../support/cluster-objects.js'
import { eventually } from '../support/eventually.js'
import { folderWith, policy } from '../support/inline-policies.js'
import { runPortcullis } from '../support/run-portcullis.js'
import { startAudit } from '../support/server.js'

const namespace = (name, team) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { team } } })
const STATE = [
  namespace('edge', 'platform'),
  namespace('shop', 'sales'),
  workload('edge', 'controller', controllerPod(33)),
  workload('kube-system', 'controller', controllerPod(33)),
  workload('shop', 'agent', HOST_NETWORK),
  workload('shop', 'idle', { containers: [{ name: 'app', image: 'app:latest' }] }, { replicas: 0 }),
  ingress('shop', 'web', { className: 'nginx' }),
]
const folder = folderWith({
  'state.yaml': STATE.map((object) => stringify(object)).join('---\n'),
  'config.yaml': { mode: 'dry-run' },
  'policies/keep.yaml': policy('keep', { kinds: ['Service'], operations: ['DELETE'] }, { action: 'deny' }),
  'policies/by-user.yaml': policy(
    'by-user',
    { kinds: ['Ingress'] },
    { action: 'deny', when: "request.userInfo.username == 'a'" },
  ),
  'policies/pinned.yaml': policy(
    'pinned',
    { kinds: ['Pod'] },
    { action: 'deny', when: "podSpec.containers.exists(c, c.image.endsWith(':latest'))" },
  ),
})
const ARGS = [
  ...['--state', join(folder, 'state.yaml'), '--config', join(folder, 'config.yaml'), '--kube-version', '1.32'],
  ...['--policies', join(folder, 'policies'), '--owner-label', 'team', '--unguarded-namespace', 'kube-system'],
]
const answerOf = ({ enforcement }, name) => enforcement.find(({ policy }) => policy === name)

t.test('each policy in dry-run gets an answer', async (t) => {
  const report = JSON.parse((await runPortcullis(['scan', ...ARGS, '-o', 'json'])).stdout)
  const controller = { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'edge', labels: { team: 'platform' } }
  t.match(answerOf(report, 'controller-user'), { answer: 'denies', wouldDeny: { length: 1, 0: controller } })
  t.match(answerOf(report, 'host-network-dns'), { answer: 'patches', wouldPatch: [{ name: 'agent' }] })
  t.match(answerOf(report, 'keep'), { answer: 'unknown', gaps: [/judges no creation/] })
  t.match(answerOf(report, 'by-user'), { answer: 'unknown', gaps: [/goes by the user/] })
  t.match(answerOf(report, 'pinned'), { answer: 'denies', wouldDeny: [{ name: 'idle' }] }, 'a workload without Pods')
  t.match(answerOf(report, 'ingress-backend'), { answer: 'safe' }, 'a warning is no obstacle')

  const { stdout } = await runPortcullis(['scan', ...ARGS])
  t.match(stdout, 'Safe to enforce?\n  controller-user: No.\n    Would deny 1 object: Deployment edge/controller\n')
  t.match(stdout, 'The webhook is not called for this namespace')
})

t.test('scan prints the reports that an audit would write', async (t) => {
  for (const [format, type] of Object.entries({
    policyreport: 'wgpolicyk8s.io/v1alpha2',
    openreports: 'openreports.io/v1alpha1',
  })) {
    const { stdout } = await runPortcullis(['scan', ...ARGS, '-o', format])
    t.match(parseAllDocuments(stdout)[0].toJS(), {
      apiVersion: type,
      metadata: { namespace: 'edge', labels: { team: 'platform' } },
      scope: { kind: 'Deployment', name: 'controller' },
      summary: { fail: 1 },
    })
  }
})

t.test('the page and its JSON can be filtered', async (t) => {
  const audit = await startAudit(t, [...ARGS, '--report-port', '0'])
  const get = (path) => fetch(`http://127.0.0.1:${audit.reportPort}${path}`)
  const namespacesIn = async (query) => [
    ...new Set((await (await get(`/report.json?${query}`)).json()).findings.map((finding) => finding.namespace)),
  ]
  t.same(await namespacesIn(''), ['edge', 'kube-system', 'shop'])
  t.same(await namespacesIn('team=sales'), ['shop'])
  t.same(await namespacesIn('team=&team=platform&outcome=would_deny'), ['edge', 'kube-system'])
  t.match(answerOf(await (await get('/report.json?team=sales')).json(), 'controller-user'), { answer: 'safe' })
  t.match(answerOf(await (await get('/report.json?outcome=noted')).json(), 'controller-user'), { answer: 'denies' })
  t.same(await namespacesIn('outcome=would_patch'), ['shop'])
  for (const slip of ['taem=sales', 'outcome=would-deny', 'policy=none']) t.equal((await get(`/?${slip}`)).status, 400)
  t.match(await (await get('/?team=<b>')).text(), 'team=&lt;b&gt;')
  t.equal((await audit.get('/')).status, 404, 'with a port of its own, the page is not at the metrics port')
})

t.test('an edit is followed, and one that does not load is shown', async (t) => {
  const config = join(folderWith({ 'config.yaml': { mode: 'dry-run' } }), 'config.yaml')
  const audit = await startAudit(t, [...ARGS, '--config', config, '--reload-seconds', '0.1'])
  const report = async () => JSON.parse((await audit.get('/report.json')).body)
  writeFileSync(config, 'mode: dryrun')
  t.match(await eventually('the error shows', async () => (await report()).errors[0]), { message: /did not load/ })
  writeFileSync(config, 'mode: enforce')
  await eventually('the policies are enforced', async () => (await report()).summary.denied > 0)
  t.match(await report(), { errors: { length: 0 }, enforcement: { length: 0 } })
})

t.test('without a cluster there is nothing to audit', async (t) => {
  t.match(await runPortcullis(['audit', '--metrics-port', '0']), { code: 2, stderr: /no cluster to audit/ })
})
