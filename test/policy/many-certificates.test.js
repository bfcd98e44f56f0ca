// The rules about cert-manager and the controller find one fault among many healthy neighbours, and no other.
import t from 'tap'
import { brokenBy, watching } from '../support/changes.js'
import { controllerPod, ingress, ingressClass, service, workload } from '../support/cluster-objects.js'
import { load, review } from '../support/inline-policies.js'
import { times } from '../support/times.js'

const bundled = load([], { bundled: true })
const HTTP = { http01: { ingress: { ingressClassName: 'nginx' } } }
const ASKS = { 'cert-manager.io/cluster-issuer': 'acme' }

function issuer(namespace, solvers = [HTTP]) {
  const kind = namespace === undefined ? 'ClusterIssuer' : 'Issuer'
  const acme = { server: 'https://ca.shop.io/directory', privateKeySecretRef: { name: 'account' }, solvers }
  return { apiVersion: 'cert-manager.io/v1', kind, metadata: { name: 'acme', namespace }, spec: { acme } }
}

function certificate(namespace, secretName, dnsNames, kind = 'ClusterIssuer') {
  const spec = { secretName, dnsNames, issuerRef: { kind, name: 'acme' } }
  return { apiVersion: 'cert-manager.io/v1', kind: 'Certificate', metadata: { name: 'own', namespace }, spec }
}

function site(name, { host = `${name}.shop.io`, secretName = name, path = '/', ...options } = {}) {
  const made = ingress('shop', name, { host, className: 'nginx', annotations: ASKS, ...options })
  Object.assign(made.spec.rules[0].http.paths[0], { path, pathType: 'ImplementationSpecific' })
  made.spec.tls = [{ hosts: [host], secretName }]
  return made
}

function nodePort(namespace, name, app = name) {
  const made = service(namespace, name)
  return { ...made, spec: { ...made.spec, type: 'NodePort', selector: { app } } }
}

function controller(namespace, version = '1.13.3') {
  const podSpec = controllerPod(101, `registry.k8s.io/ingress-nginx/controller:v${version}`)
  podSpec.containers[0].args.push('--validating-webhook=:8443')
  return workload(namespace, 'controller', { ...podSpec, serviceAccountName: 'ingress' })
}

const BARE_METAL = [controller('edge'), nodePort('edge', 'controller'), ingressClass('nginx'), issuer()]

/** The messages of one policy, which must have run to its end. */
function messagesOf(t, policy, object, state) {
  const { findings, errors, skipped } = review(bundled, object, { state, version: '1.32.0' })
  t.same(
    [...errors, ...skipped].filter((one) => one.policy === policy),
    [],
  )
  return findings.filter((one) => one.policy === policy).map(({ message }) => message)
}

const brokenByCreating = (object, state) => brokenBy(watching(bundled, state).review(null, object))

function expectOne(t, policy, object, state, message) {
  t.match(messagesOf(t, policy, object, state), { length: 1, 0: message })
}

t.test("an Issuer's wildcard, when many namespaces have an Issuer of that name", async (t) => {
  const tenants = times(100, (n) => [issuer(`a${n}`), certificate(`a${n}`, 'tls', [`*.a${n}.io`], 'Issuer')]).flat()
  const own = certificate('shop', 'tls', ['*.shop.io'], 'Issuer')
  t.same(brokenByCreating(issuer('shop'), [...tenants, own]), ['Certificate shop/own acme-names/wildcard-needs-dns'])
})

t.test('the one user that waits for the other kind of issuer', async (t) => {
  const tenants = times(1000, (n) => [issuer(`a${n}`), certificate(`a${n}`, 'tls', ['a.io'], 'Issuer')]).flat()
  const waiting = certificate('shop', 'tls', ['shop.io'], 'Issuer')
  t.same(brokenByCreating(issuer(), [...tenants, waiting]), ['Certificate shop/own issuer-exists/wrong-kind'])
})

t.test('a Service that bypasses the controller, among 2,000 of type NodePort', async (t) => {
  const apps = [...BARE_METAL, ...times(2000, (n) => [nodePort('shop', `a${n}`), site(`a${n}`)]).flat()]
  const door = nodePort('shop', 'door', 'a999')
  t.same(messagesOf(t, 'acme-traffic', site('a999'), apps), [])
  t.same(messagesOf(t, 'acme-traffic', nodePort('shop', 'a999'), apps), [])
  expectOne(t, 'acme-traffic', door, apps, 'Ingress shop/a999')
  expectOne(t, 'acme-traffic', site('a999'), [...apps, door], 'Service door')
})

t.test('the one Ingress of a host that matters', async (t) => {
  const annotations = { 'nginx.ingress.kubernetes.io/use-regex': 'true' }
  const shared = { host: 'shop.io', secretName: 'tls', annotations }
  const crowd = [...BARE_METAL, ...times(2000, (n) => site(`a${n}`, { ...shared, path: `/(v1|v2)/a${n}` }))]
  const own = certificate('shop', 'tls', ['shop.io'])
  const greedy = site('z', { ...shared, path: `/(.*)${'(x)?'.repeat(20)}` })
  t.same(messagesOf(t, 'acme-challenge-path', own, crowd), [])
  expectOne(t, 'acme-challenge-path', own, [...crowd, greedy], 'Ingress shop/z')
  expectOne(t, 'certificate-secret', own, [...crowd, site('z', { secretName: 'tls' })], 'Ingress shop/z')
  const behindDoor = [service('shop', 'z'), nodePort('shop', 'door', 'z'), greedy]
  expectOne(t, 'acme-traffic', own, [...crowd, ...behindDoor], 'Ingress shop/z')
})

t.test('an Ingress with 1,000 hosts', async (t) => {
  const hosts = times(1000, (n) => `a${n}.shop.io`)
  const withTls = (tls) => {
    const made = site('big')
    return { ...made, spec: { ...made.spec, tls, rules: hosts.map((host) => ({ ...made.spec.rules[0], host })) } }
  }
  const oneListed = withTls([{ hosts: [hosts[0]], secretName: 'tls' }])
  expectOne(t, 'certificate-tls-entry', oneListed, BARE_METAL, 'and 994 more')
  const lastRepeats = withTls(hosts.map((host, n) => ({ hosts: [host], secretName: `s${Math.min(n, 998)}` })))
  expectOne(t, 'certificate-tls-entry', lastRepeats, BARE_METAL, 'secretName s998')
  const zoned = issuer(undefined, [{ ...HTTP, selector: { dnsZones: ['a7.shop.io'] } }])
  t.equal(messagesOf(t, 'acme-names', withTls([{ hosts: hosts.slice(0, 90), secretName: 'tls' }]), [zoned]).length, 89)
})

t.test('a solver that names an Ingress, in a namespace of 1,500', async (t) => {
  const sites = times(1500, (n) => site(`a${n}`))
  const naming = (name) => issuer(undefined, [{ http01: { ingress: { name } } }])
  t.same(messagesOf(t, 'acme-solver-name', site('new'), [...sites, naming('a999')]), [])
  expectOne(t, 'acme-solver-name', site('new'), [...sites, naming('front')], 'an Ingress called front')
})

t.test('the one issuer of 3,000 that an upgrade would break', async (t) => {
  const image = 'quay.io/jetstack/cert-manager-controller:v1.19.1'
  const upgrade = workload('pki', 'cert-manager', { containers: [{ name: 'c', image }] })
  const others = times(3000, (n) => issuer(`a${n}`, [{ http01: { ingress: { class: 'traefik' } } }]))
  const state = [controller('edge', '1.12.1'), ingressClass('nginx'), ...others]
  t.same(brokenByCreating(upgrade, [...state, issuer('z')]), ['Issuer z/acme acme-challenge-path/exact-path-refused'])
})

t.test('a RoleBinding among 300 controllers whose accounts have one name', async (t) => {
  const binding = {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'RoleBinding',
    metadata: { name: 'ingress', namespace: 'a299' },
    roleRef: { kind: 'Role', name: 'ingress' },
    subjects: [{ kind: 'ServiceAccount', name: 'ingres' }],
  }
  const tenants = times(300, (n) => controller(`a${n}`))
  expectOne(t, 'controller-roles', binding, tenants, 'service account a299/ingress')
})
