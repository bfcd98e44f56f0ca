// Appending, and judging a template as its Pods will be, behind a real API server and its controllers.
import t from 'tap'
import { skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { folderWith, pod, policy, workload } from '../support/inline-policies.js'
import { startServer } from '../support/server.js'

const each = { for: { c: 'podSpec.containers' } }
const proxy = { name: 'proxy', image: 'proxy:1', ports: [{ containerPort: 90 }], resources: { limits: { cpu: '0.5' } } }
const house = policy(
  'house',
  { kinds: ['Workload'] },
  { action: 'mutate', field: 'podSpec.tolerations', append: { key: 'spot', operator: 'Exists' } },
  { action: 'mutate', field: 'podSpec.containers', append: proxy },
  { action: 'mutate', ...each, field: 'c.env', append: { name: 'TZ', value: 'UTC' } },
  { action: 'mutate', ...each, field: 'c.envFrom', append: { prefix: '', configMapRef: { name: 'shared' } } },
  { action: 'mutate', ...each, when: "!c.image.contains('/')", field: 'c.image', value: 'corp.io/${c.image}' },
  { action: 'deny', ...each, when: "!c.image.startsWith('corp.io/')", field: 'c.image' },
)
const inShop = (name) => ({ name, namespace: 'shop' })
const rulesFor = (group, resource) => ({
  apiGroups: [group],
  apiVersions: ['v1'],
  resources: [resource],
  operations: ['CREATE', 'UPDATE'],
})

function assertPatchedOnce(t, { containers, tolerations }) {
  t.same(
    containers.map(({ image, env, envFrom }) => [image, env.length, envFrom.length]),
    [
      ['corp.io/app:1', 1, 1],
      ['corp.io/proxy:1', 1, 1],
    ],
  )
  t.equal(tolerations.filter(({ key }) => key === 'spot').length, 1)
}

t.test('behind a real API server', { skip }, async (t) => {
  const [plane, server] = await Promise.all([
    startControlPlane(t, { controllerManager: true }),
    startServer(t, { args: ['--no-bundled', '--policies', folderWith({ 'house.yaml': house })] }),
  ])
  await plane.createNamespace('shop')
  // Registered twice, so that the second call sees the first one's patches with their defaults, as a reinvocation does.
  for (const [position, name] of ['first', 'second'].entries()) {
    const calls = async () => (await server.metric('portcullis_reviews_total', { stage: 'mutate' })) ?? 0
    await plane.registerWebhook({
      name,
      url: server.url,
      caBundle: server.caBundle,
      rules: [rulesFor('', 'pods'), rulesFor('apps', 'deployments')],
      async isCalled() {
        const before = await calls()
        const { ok } = await plane.create(pod({}, inShop('probe')), { dryRun: true })
        return ok && (await calls()) === before + position + 1
      },
    })
  }

  for (const [name, flags] of Object.entries({ client: [], server: ['--server-side'] })) {
    t.test(`a Pod gets each element once, also when it is applied again on the ${name} side`, async (t) => {
      const object = pod({}, inShop(name))
      const apply = () => plane.kubectl(['apply', ...flags, '-f', '-'], { input: JSON.stringify(object) })
      t.match((await apply()).stderr, 'Patched to add {"key":"spot","operator":"Exists"}')
      t.match(await apply(), { stdout: `pod/${name} ` })
      assertPatchedOnce(t, (await plane.get(object)).body.spec)
    })
  }

  t.test('a Deployment is admitted and stored as it is, and its Pods are patched', async (t) => {
    const { ok, body, warnings } = await plane.create(workload('Deployment', {}, inShop('web')))
    t.ok(ok)
    t.match(warnings.join('\n'), 'its Pods will be patched to "corp.io/app:1"')
    t.same(
      body.spec.template.spec.containers.map(({ image }) => image),
      ['app:1'],
    )
    const made = await eventually('the controllers make a Pod', async () => {
      return (await plane.request('GET', '/api/v1/namespaces/shop/pods?labelSelector=app%3Dweb')).body.items[0]
    })
    assertPatchedOnce(t, made.spec)
  })
})
