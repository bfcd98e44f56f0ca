// What an operator does to a running cluster draws its warning, through the chart's own webhooks and rights.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { grantChartRights, registerChart } from '../support/chart-registration.js'
import {
  controllerPod,
  customResourceDefinition,
  ingress,
  ingressClass,
  service,
  workload,
} from '../support/cluster-objects.js'
import { objectPath, skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { render } from '../support/helm.js'
import { runPortcullis } from '../support/run-portcullis.js'
import { startServer } from '../support/server.js'

const core = (kind, metadata, rest) => ({ apiVersion: 'v1', kind, metadata, ...rest })
const nginx = (settings) =>
  Object.fromEntries(Object.entries(settings).map(([key, value]) => [`nginx.ingress.kubernetes.io/${key}`, value]))

function controllerOf(version) {
  const podSpec = controllerPod(101, `registry.k8s.io/ingress-nginx/controller:v${version}`)
  const [container] = podSpec.containers
  container.args.push('--configmap=edge/ingress-nginx-controller', '--validating-webhook=:8443')
  container.ports = [{ containerPort: 80, hostPort: 80 }]
  return workload(
    'edge',
    'controller',
    { ...podSpec, nodeSelector: { edge: 'yes' } },
    { strategy: { type: 'Recreate' } },
  )
}

function site(name, annotations, path = '/') {
  const made = ingress('shop', name, { className: 'nginx', backend: 'web', annotations })
  made.spec.rules[0].http.paths[0].path = path
  return made
}

const node = core('Node', { name: 'only', labels: { edge: 'yes' } })
const web = service('shop', 'web')
const passwords = core('Secret', { namespace: 'edge', name: 'users' }, { data: { auth: 'eA==' } })
const settings = core(
  'ConfigMap',
  { namespace: 'edge', name: 'ingress-nginx-controller' },
  { data: { 'allow-snippet-annotations': 'true' } },
)
const issuerType = { group: 'cert-manager.io', version: 'v1', kind: 'ClusterIssuer', plural: 'clusterissuers' }
const issuer = {
  apiVersion: 'cert-manager.io/v1',
  kind: 'ClusterIssuer',
  metadata: { name: 'own' },
  spec: { selfSigned: {} },
}
const certified = site('certified', { 'cert-manager.io/cluster-issuer': 'own' })
certified.spec.tls = [{ hosts: ['certified.example.com'], secretName: 'certified' }]
const SITES = [
  certified,
  site('guarded', nginx({ 'auth-type': 'basic', 'auth-secret': 'edge/users' })),
  site('patterned', nginx({ 'use-regex': 'true' }), '/v[0-9]+'),
  site('snippet', nginx({ 'server-snippet': 'gzip on;' })),
]
const EVERY_SITE = SITES.map(({ metadata }) => `Ingress shop/${metadata.name}`)

t.setTimeout(300_000)

t.test('changes to a running cluster', { skip }, async (t) => {
  const apiServerArgs = ['--disable-admission-plugins=TaintNodesByCondition']
  const [plane, chart] = await Promise.all([
    startControlPlane(t, { apiServerArgs }),
    render({ secrets: { read: true, receive: true }, failurePolicy: 'Fail' }),
  ])
  for (const namespace of ['edge', 'shop']) await plane.createNamespace(namespace)
  const application = workload('shop', 'web', { containers: [{ name: 'web', image: 'web:1' }] })
  await plane.apply(customResourceDefinition(issuerType), node, ingressClass('nginx'), controllerOf('1.11.8'))
  await plane.apply(settings, passwords, application, web, ...SITES)
  await plane.kubectl(['apply', '-f', '-'], { input: JSON.stringify(issuer) })
  for (const one of SITES) {
    const status = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } }
    await plane.request(
      'PATCH',
      `${objectPath(one)}/status`,
      { status },
      { contentType: 'application/merge-patch+json' },
    )
  }
  const server = await startServer(t, { args: ['--kubeconfig', await grantChartRights(plane, chart)] })
  await registerChart(plane, chart, server)

  /** As a dry run, so that every action meets the same cluster. */
  async function warningsOf(args, input) {
    const { code, stderr } = await plane.kubectl([...args, '--dry-run=server'], { input: JSON.stringify(input) })
    if (code !== 0) throw new Error(stderr)
    return stderr
  }
  const brokenIn = (text) => [...new Set(text.match(/(?<=This would break )\S+ \S+(?=: )/g))].sort()
  const broken = async (command, input) => brokenIn(await warningsOf(command.split(' '), input))
  const APPLY = 'apply --server-side --field-manager=test -f -'

  t.same(await broken('-n shop delete service web'), EVERY_SITE)
  t.same(await broken('-n edge delete secret users'), ['Ingress shop/guarded'])
  t.same(await broken('delete clusterissuer own'), ['Ingress shop/certified'])
  t.same(await broken('delete ingressclass nginx'), EVERY_SITE)
  t.same(await broken(APPLY, { ...settings, data: { 'allow-snippet-annotations': 'false' } }), ['Ingress shop/snippet'])
  t.same(await broken('-n edge scale deployment controller --replicas=3'), ['Deployment edge/controller'])
  t.same(await broken('-n edge scale deployment controller --replicas=0'), EVERY_SITE)
  t.same(await broken('label node only edge-'), ['Deployment edge/controller'])

  t.match(
    await warningsOf('-n edge delete deployment controller'.split(' ')),
    'serve Ingress shop/certified and 3 more',
  )

  const upgraded = ['Ingress shop/guarded', 'Ingress shop/patterned', 'Ingress shop/snippet']
  t.same(await broken(APPLY, controllerOf('1.15.1')), upgraded, 'an upgrade')
  const file = join(t.testdir(), 'new.json')
  writeFileSync(file, JSON.stringify(controllerOf('1.15.1')))
  const { stdout } = await runPortcullis(['check', file, '--kubeconfig', plane.kubeconfig])
  t.same(brokenIn(stdout), upgraded, 'and its preview')

  const oversized = { ...settings, data: { ...settings.data, 'proxy-buffer-size': '1g' } }
  t.match(await warningsOf(APPLY.split(' '), oversized), /\[setting-value\]: proxy-buffer-size is "1g"/)

  for (const harmless of [
    '-n shop scale deployment web --replicas=5',
    'label node only rack=1',
    '-n shop delete ingress snippet',
    'delete namespace shop',
  ]) {
    t.equal(await warningsOf(harmless.split(' ')), '', harmless)
  }
})
