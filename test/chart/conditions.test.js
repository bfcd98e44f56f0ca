// Which requests the chart's webhooks are sent, and which fail closed, as a real API server decides it.
import t from 'tap'
import { parse } from 'yaml'
import { digestOfTexts } from '#dist/chart/bundled.js'
import { chartNeeds } from '#dist/chart/needs.js'
import { grantChartRights, registerChart, startRecorder, webhooksOf } from '../support/chart-registration.js'
import { objectPath, skipWithoutControlPlane, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { helmValues, RELEASE, render } from '../support/helm.js'
import { folderWith, load, pod, policy, workload } from '../support/inline-policies.js'
import { locatePrograms } from '../support/programs.js'
import { loseNothing } from './conditions/lose-nothing.js'

const skip = skipWithoutControlPlane || locatePrograms(['helm']).skip
const plane = skip ? undefined : await startControlPlane(t)
const recorder = await startRecorder(t)

const named = (kind, name, rest = {}) => ({ apiVersion: 'v1', kind, ...rest, metadata: { name, ...rest.metadata } })
const configMap = (name, metadata) => named('ConfigMap', name, { metadata, data: { a: 'b' } })
const service = (name, labels) => named('Service', name, { metadata: { labels }, spec: { ports: [{ port: 80 }] } })
const NODE = named('Node', 'worker')
const [OPEN, KEPT] = [service('open'), service('kept', { keep: 'yes' })]
const DEPLOYMENT = workload('Deployment')
const ELECTION = named('ConfigMap', 'ingress-controller-leader-nginx')
const SETTINGS = configMap('ingress-nginx-controller')

if (!skip) {
  for (const name of ['default', 'shop', 'ingress', RELEASE]) await plane.createNamespace(name)
  await plane.apply(NODE, OPEN, KEPT, DEPLOYMENT, ELECTION, SETTINGS, configMap('plain'))
}

const as = (user) => ({ 'impersonate-user': user, 'impersonate-group': 'system:masters' })
const create =
  (object, user = 'dev') =>
  () =>
    plane.create(object, { dryRun: true, headers: as(user) })
const remove = (object) => () =>
  plane.request('DELETE', `${objectPath(object)}?dryRun=All`, undefined, { headers: as('dev') })
const patch =
  (object, body, subResource = '') =>
  () =>
    plane.request('PATCH', `${objectPath(object)}${subResource}?dryRun=All`, body, {
      contentType: 'application/merge-patch+json',
      headers: as('dev'),
    })
const byController = (spec, name = 'replicaset') =>
  create(pod(spec), `system:serviceaccount:kube-system:${name}-controller`)
const annotate = (object) => patch(object, { metadata: { annotations: { a: 'b' } } })
const label = (object) => patch(object, { metadata: { labels: { a: 'b' } } })

/** `none`, or the paths that are called and then `closed` if the request is refused while nobody answers. */
async function expectFates(t, values, expected, options) {
  await registerChart(plane, await render(values, options), recorder)
  recorder.isDown = true
  for (const [name, [send, fate]] of Object.entries(expected)) {
    recorder.calls = []
    const { ok, body } = await send()
    const paths = recorder.calls.filter(({ review }) => review.request.dryRun).map(({ path }) => path.slice(1))
    const refusal = ok ? [] : [/failed calling/.test(body.message) ? 'closed' : body.message]
    t.equal([...paths, ...refusal].join(' ') || 'none', fate, name)
  }
  recorder.isDown = false
}

const ownValues = (...documents) =>
  parse(helmValues('--policies', folderWith(Object.fromEntries(documents.map((one, n) => [`${n}.yaml`, one])))))

const HOST_PORT = { containers: [{ name: 'app', image: 'app', ports: [{ containerPort: 80, hostPort: 80 }] }] }

const bundledFates = (judged) => ({
  ...Object.fromEntries(
    ['replicaset', 'daemon-set', 'statefulset', 'job'].map((name) => [
      `a Pod of the ${name} controller`,
      [byController(HOST_PORT, name), 'none'],
    ]),
  ),
  "a controller's Pod on the host network": [byController({ hostNetwork: true }), `mutate ${judged}`],
  "a user's Pod": [create(pod()), judged],
  "a Node's annotation": [annotate(NODE), 'none'],
  "a Node's label": [label(NODE), 'validate'],
  "a Node's taint": [patch(NODE, { spec: { taints: [{ key: 'a', effect: 'NoSchedule' }] } }), 'validate'],
  'a cordon': [patch(NODE, { spec: { unschedulable: true } }), 'validate'],
  "a Node's status": [patch(NODE, { status: { phase: 'Running' } }, '/status'), 'none'],
  "a Node's deletion": [remove(NODE), 'validate'],
  "a Service's deletion": [remove(OPEN), 'validate'],
  "a Namespace's label": [label(named('Namespace', 'shop')), 'validate'],
  scaling: [patch(DEPLOYMENT, { spec: { replicas: 0 } }, '/scale'), 'validate'],
  'scaling to the same size': [patch(DEPLOYMENT, { spec: { replicas: 1 } }, '/scale'), 'none'],
  'an ordinary ConfigMap': [create(configMap('nginx-site')), 'none'],
  "an ordinary ConfigMap's data": [patch(configMap('plain'), { data: { a: 'c' } }), 'none'],
  "an ordinary ConfigMap's deletion": [remove(configMap('plain')), 'none'],
  "a controller's settings": [patch(SETTINGS, { data: { a: 'c' } }), 'validate'],
  "a controller's election": [annotate(ELECTION), 'none'],
  'a Secret': [create(named('Secret', 'password')), 'none'],
})

t.test('with the bundled policies, routine is no call, and changes fail open', { skip }, async (t) => {
  await expectFates(t, {}, bundledFates('validate'))
  const config = { tables: { controllerRepositories: { '/edge': 'upstream' } } }
  await expectFates(t, { failurePolicy: 'Fail', config }, bundledFates('validate closed'))
})

t.test("a bundled rule is sent the ConfigMaps that may be a controller's", { skip }, async (t) => {
  const set = load(policy('settings', { kinds: ['ConfigMap'] }, { action: 'warn' }))
  const asBundled = { ...set, policies: set.policies.map((one) => ({ ...one, bundled: true })) }
  const needs = { bundledDigest: '', sourcesDigest: digestOfTexts(['']), ...chartNeeds(asBundled) }
  const configMaps = { names: ['edge-*'], namespaces: ['shop'], labels: ['role=proxy', 'example.com/edge'] }
  const values = { failurePolicy: 'Fail', policies: { needs, bundled: false }, webhook: { configMaps } }
  const sent = [
    ...[
      'web-ingress-nginx-tcp',
      'web-nginx-ingress-controller',
      'rke2-ingress-nginx-controller',
      'nginx-configuration',
    ],
    ...['nginx-load-balancer-microk8s-conf', 'nginx-load-balancer-conf', 'tcp-services', 'udp-services', 'edge-1'],
  ].map((name) => configMap(name))
  sent.push(...['ingress', 'shop'].map((namespace) => configMap('a', { namespace })))
  for (const labels of [{ 'app.kubernetes.io/name': 'ingress-nginx' }, { role: 'proxy' }, { 'example.com/edge': '' }]) {
    sent.push(configMap('a', { labels }))
  }
  await expectFates(t, values, {
    ...Object.fromEntries(sent.map((one) => [JSON.stringify(one.metadata), [create(one), 'validate']])),
    'another label': [create(configMap('a', { labels: { role: 'web' } })), 'none'],
    'settings that stay the same': [annotate(SETTINGS), 'validate'],
    'an election': [annotate(ELECTION), 'none'],
  })
  await expectFates(
    t,
    { ...values, config: { policies: { settings: { action: 'deny' } } } },
    {
      'once it denies': [annotate(SETTINGS), 'validate closed'],
      'an ordinary one': [create(configMap('a')), 'none'],
    },
  )
})

t.test(
  "an author's rule is sent all that it could fire on, and fails closed where it may deny",
  { skip },
  async (t) => {
    const { policies } = ownValues(
      policy(
        'keep',
        { kinds: ['Service', 'ClusterRole'], operations: ['DELETE'] },
        { action: 'deny', when: 'has(object.metadata.labels)' },
      ),
      policy('advice', { kinds: ['ConfigMap', 'Node'] }, { action: 'warn', when: 'has(object.metadata.annotations)' }),
      policy('owner', { kinds: ['Namespace'] }, { action: 'deny', when: 'has(object.metadata.annotations)' }),
    )
    const values = { failurePolicy: 'Fail', policies }
    const chart = await render()
    const [ownRole, auditRole] = [chart.one('ClusterRole'), chart.ofAudit('ClusterRole')]
    await plane.apply(ownRole, auditRole)
    await expectFates(t, values, {
      'a deletion that it may deny': [remove(KEPT), 'validate closed'],
      'another deletion': [remove(OPEN), 'validate'],
      'uninstalling Portcullis': [remove(ownRole), 'none'],
      'uninstalling its audit': [remove(auditRole), 'none'],
      'a ConfigMap that it warns of': [annotate(configMap('plain')), 'validate'],
      'another ConfigMap': [label(configMap('plain')), 'none'],
      'a Node that it warns of': [annotate(NODE), 'validate'],
      'a Namespace that it may deny': [annotate(named('Namespace', 'shop')), 'validate closed'],
      'a Namespace that only changes': [label(named('Namespace', 'shop')), 'validate'],
      "a controller's Pod": [byController({}), 'none'],
    })
    const config = { policies: { keep: { rules: { r0: { action: 'warn' } } }, advice: { action: 'deny' } } }
    await expectFates(
      t,
      { ...values, config },
      {
        'a denial turned down': [remove(KEPT), 'validate'],
        'a warning turned up': [annotate(NODE), 'validate closed'],
      },
    )

    const { bundledDigest, mutate, validate, dryRun, read, names } = policies.needs
    const edited = policies.files.map((file) => ({ ...file, content: `${file.content}\n` }))
    const stale = {
      'another version': { policies: { ...policies, needs: { ...policies.needs, bundledDigest: 'sha256:older' } } },
      'the first release': {
        policies: { ...policies, needs: { bundledDigest: `${bundledDigest}0`, mutate, validate, dryRun, read, names } },
      },
      'edited files': { policies: { ...policies, files: edited } },
      'policies that the chart does not know': { extraArgs: ['--policies=/more'], policies: {} },
    }
    for (const [name, more] of Object.entries(stale)) {
      const judgesConfigMaps = more.policies.needs?.lenient !== undefined
      await expectFates(
        t,
        { ...values, ...more },
        {
          [`${name}: no condition is trusted`]: [byController({}), 'mutate validate closed'],
          [`${name}: a deletion`]: [remove(DEPLOYMENT), 'validate'],
          [`${name}: a Node`]: [annotate(NODE), 'validate'],
          [`${name}: an ordinary ConfigMap`]: [label(configMap('plain')), judgesConfigMaps ? 'validate' : 'none'],
        },
      )
    }
  },
)

t.test('a native policy is sent all that it matches', { skip }, async (t) => {
  const native = (name, rule, action) => [
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingAdmissionPolicy',
      metadata: { name },
      spec: {
        matchConstraints: { resourceRules: [{ apiVersions: ['*'], ...rule }] },
        validations: [{ expression: 'false' }],
      },
    },
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata: { name },
      spec: { policyName: name, validationActions: [action] },
    },
  ]
  const values = ownValues(
    ...native('edits', { apiGroups: [''], resources: ['*'], operations: ['UPDATE'] }, 'Warn'),
    ...native('apps', { apiGroups: ['apps'], resources: ['*/*'], operations: ['*'] }, 'Deny'),
  )
  await expectFates(
    t,
    { ...values, failurePolicy: 'Fail' },
    {
      'a Node that it warns of': [annotate(NODE), 'validate'],
      'an ordinary ConfigMap': [annotate(configMap('plain')), 'validate'],
      'a Service': [annotate(OPEN), 'validate closed'],
      'a deletion that it denies': [remove(DEPLOYMENT), 'validate closed'],
      'another deletion': [remove(OPEN), 'validate'],
      'scaling to the same size': [patch(DEPLOYMENT, { spec: { replicas: 1 } }, '/scale'), 'validate closed'],
      'what it does not match': [byController({}), 'none'],
    },
  )
})

t.test('without matchConditions, Nodes and ConfigMaps are left out', { skip }, async (t) => {
  const options = { args: ['--skip-tests', '--kube-version=1.27.3'] }
  t.notMatch(JSON.stringify(webhooksOf(await render({}, options))), 'matchConditions')
  const expected = {
    "a controller's Pod": [byController({}), 'mutate validate'],
    'a deletion': [remove(OPEN), 'validate'],
    'a Node': [label(NODE), 'none'],
    'a ConfigMap': [patch(SETTINGS, { data: { a: 'c' } }), 'none'],
  }
  await expectFates(t, {}, expected, options)
})

t.test('it may read what a change can break', { skip }, async (t) => {
  const kubeconfig = await grantChartRights(plane, await render())
  const list = async (resource) =>
    (await plane.kubectl([`--kubeconfig=${kubeconfig}`, 'get', resource, '-A'])).code === 0
  await eventually('it may list CronJobs', () => list('cronjobs'))
  t.notOk(await list('secrets'))
})

t.test('the conditions lose nothing', { skip }, (t) => loseNothing(t, plane, recorder))
