import { join } from 'node:path'
import t from 'tap'
import { ScanProgress } from '#dist/cli/scan-progress.js'
import { scanState } from '#dist/audit/scan.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { SERVICE } from '../support/cluster-needs.js'
import { controllerPod, HOST_NETWORK, pod, workload } from '../support/cluster-objects.js'
import { runPortcullis } from '../support/run-portcullis.js'

const POD_POLICY = `
apiVersion: portcullis/v1
kind: Policy
metadata: { name: pinned }
spec:
  summary: Judges Pods only.
  kinds: [Pod]
  for: { container: podSpec.containers }
  rules:
    - { name: latest, action: warn, when: "container.image.endsWith(':latest')", field: container.image, message: Pin it. }
`

const directory = t.testdir({
  policies: { 'pinned.yaml': POD_POLICY },
  'state.json': JSON.stringify(workload('edge', 'controller', controllerPod(33))),
  'agent.json': JSON.stringify(pod('edge', 'agent', HOST_NETWORK)),
  'dry-run.yaml': 'mode: dry-run',
  'broken.yaml': 'kind: [',
})
const bundled = loadPolicySet({ directories: [], bundled: true })
const podsOnly = loadPolicySet({ directories: [join(directory, 'policies')], bundled: false })

const UNPINNED = { containers: ['a', 'b'].map((name) => ({ name, image: `${name}:latest` })) }

function madeBy({ apiVersion, kind, metadata: { name } }, object) {
  return {
    ...object,
    metadata: { ...object.metadata, ownerReferences: [{ apiVersion, kind, name, controller: true }] },
  }
}

/** A Deployment, its ReplicaSet and two Pods. */
function family(templateSpec, podSpec = templateSpec) {
  const deployment = workload('shop', 'web', templateSpec)
  const replicaSet = madeBy(deployment, workload('shop', 'web-1', templateSpec, { kind: 'ReplicaSet' }))
  return [
    deployment,
    replicaSet,
    ...['x', 'y'].map((suffix) => madeBy(replicaSet, pod('shop', `web-1-${suffix}`, podSpec))),
  ]
}

function findings(state, policies, policy, namespaces = []) {
  const { objects } = scanState(JSON.parse(JSON.stringify(state)), policies, {
    namespaces,
    unguardedNamespaces: [],
    now: 0,
  })
  return objects
    .flatMap((object) => object.findings)
    .filter((finding) => finding.policy === policy)
    .map(({ kind, name, field }) => `${kind} ${name} ${field}`)
}

t.test('a fault of a template is reported once, whatever the order of the state', async (t) => {
  for (const state of [family(HOST_NETWORK), family(HOST_NETWORK).toReversed()]) {
    t.strictSame(findings(state, bundled, 'host-network-dns'), ['Deployment web spec.template.spec.dnsPolicy'])
  }
})

t.test('what only Pods show is reported at their workload, once for each place', async (t) => {
  t.strictSame(findings(family(UNPINNED), podsOnly, 'pinned'), [
    'Deployment web spec.template.spec.containers[0].image',
    'Deployment web spec.template.spec.containers[1].image',
  ])
  const [
    {
      findings: [first],
    },
  ] = scanState(family(UNPINNED), podsOnly, { namespaces: [], unguardedNamespaces: [], now: 0 }).objects
  t.match(first.message, /^Pin it\. \(Seen in Pod web-1-.\.\)$/)
})

t.test('what was made by an owner out of sight is judged in its place', async (t) => {
  const [, , ...pods] = family(controllerPod(33))
  t.strictSame(findings(pods, bundled, 'controller-user'), [
    'ReplicaSet web-1 spec.containers[0].securityContext.runAsUser',
  ])
  const rollout = { apiVersion: 'example.com/v1', kind: 'Rollout', metadata: { name: 'web' } }
  const replicaSet = madeBy(rollout, family(controllerPod(33))[1])
  t.match(findings([replicaSet, ...pods], bundled, 'controller-user'), { length: 1, 0: /^Rollout web / })
})

t.test('bare and static Pods stand for themselves, and history is passed over', async (t) => {
  const bare = pod('shop', 'bare', { containers: UNPINNED.containers.slice(0, 1) })
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'n' } }
  for (const one of [bare, madeBy(node, bare)]) {
    t.strictSame(findings([one], podsOnly, 'pinned'), ['Pod bare spec.containers[0].image'])
  }
  const finished = family(UNPINNED).map((object) => ({ ...object, status: { phase: 'Succeeded' } }))
  t.strictSame(findings(finished, podsOnly, 'pinned'), [])
  const [, old] = family(controllerPod(33))
  t.strictSame(findings([{ ...old, spec: { ...old.spec, replicas: 0 } }], bundled, 'controller-user'), [])
})

t.test('objects that name each other as owners do no harm', async (t) => {
  const [a, b] = ['a', 'b'].map((name) => workload('shop', name, HOST_NETWORK, { kind: 'ReplicaSet' }))
  t.equal(findings([madeBy(a, b), madeBy(b, a)], bundled, 'host-network-dns').length, 1)
})

t.test('namespaces limit what is judged', async (t) => {
  const state = ['a', 'b', 'c'].map((name) => pod(name, name, HOST_NETWORK))
  t.strictSame(findings(state, bundled, 'host-network-dns', ['c', 'a']), [
    'Pod a spec.dnsPolicy',
    'Pod c spec.dnsPolicy',
  ])
  t.throws(() => findings(state, bundled, '', ['d']), /nothing in namespace d/)
})

t.test('progress rewrites one line on a terminal, and leaves none behind', async (t) => {
  const written = []
  const progress = new ScanProgress({ isTTY: true, write: (text) => written.push(text) })
  progress.advance('Reading', SERVICE, 500)
  progress.advance('Reading', SERVICE, 700)
  progress.finish()
  t.strictSame(written.slice(1), ['\r\u001b[KReading services (1,200 objects so far)', '\r\u001b[K'])
})

t.test('every format counts what dry-run holds back', async (t) => {
  const [state, agent, config] = ['state.json', 'agent.json', 'dry-run.yaml'].map((name) => join(directory, name))
  const sentence = / warnings \(dry-run: 1 would be denied, 1 would be patched\)/
  const keys = /"wouldDeny": 1,\s+"wouldPatch": 1,/
  const junit = /<properties><property name="wouldDeny" value="1"\/><property name="wouldPatch" value="1"\/>/
  const formats = { text: sentence, github: sentence, html: sentence, json: keys, sarif: keys, junit }
  for (const [format, stdout] of Object.entries(formats)) {
    const args = ['scan', '--state', state, '--state', agent, '--config', config, '-o', format]
    t.match(await runPortcullis(args), { code: 0, stdout }, format)
  }
  t.match(await runPortcullis(['check', state, agent, '--config', config]), { code: 0, stdout: sentence })
})

t.test('the command', async (t) => {
  const state = join(directory, 'state.json')
  t.match(await runPortcullis(['scan', '--state', state, '-o', 'html']), {
    code: 1,
    stdout: /^<!doctype html>[^]*controller-user/i,
  })
  for (const [args, stderr] of [
    [['scan'], /there is no kubeconfig at .*\.kube\/config/],
    [['scan', '--kubeconfig', join(directory, 'absent')], /absent: cannot be read as a kubeconfig/],
    [['scan', '--state', join(directory, 'broken.yaml')], /broken\.yaml:1/],
    [['scan', '--state', state, '--kubeconfig', state], /cannot be used with/],
    [['scan', '--kube-version', 'new'], /Expected a version such as/],
    [['scan', '-n', '../x'], /Expected the name of one namespace/],
    [['check', state, '--context', 'a'], /--context needs --kubeconfig/],
  ]) {
    t.match(await runPortcullis(args), { code: 2, stderr }, args.join(' '))
  }
})
