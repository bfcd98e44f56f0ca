// Large Ingresses and crowded hosts: every fault is found, no rule runs out of budget, and a bound is a reported skip.
import t from 'tap'
import { brokenBy, watching } from '../support/changes.js'
import { controllerPod, ingressClass, service, workload } from '../support/cluster-objects.js'
import { load, review } from '../support/inline-policies.js'
import { times } from '../support/times.js'

const HOST = 'shop.example.com'
const CANARY = { canary: 'true', 'canary-weight': '5' }
const REGEX = { 'use-regex': 'true' }
const bundled = load([], { bundled: true })
const pod = controllerPod(101)
pod.containers[0].args.push('--enable-ssl-passthrough')
const cluster = [ingressClass('nginx'), workload('edge', 'controller', pod), service('shop', 'web')]

const hostOf = (n) => `h${n}.example.com`
const path = (text, name = 'web', pathType = 'ImplementationSpecific', number = 80) => ({
  path: text,
  pathType,
  backend: { service: { name, port: { number } } },
})
const rule = (host, ...paths) => ({ host, http: { paths } })

function ingress(name, rules, settings = {}, spec = {}) {
  const annotations = Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [`nginx.ingress.kubernetes.io/${key}`, value]),
  )
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, namespace: 'shop', annotations },
    spec: { ingressClassName: 'nginx', rules, ...spec },
  }
}

function certificate(dnsNames) {
  const spec = { secretName: 'tls', dnsNames, issuerRef: { name: 'ca' } }
  return { apiVersion: 'cert-manager.io/v1', kind: 'Certificate', metadata: { name: 'tls' }, spec }
}

/** Their names sort before z, so an Ingress called z is the last that an index lists. */
const crowd = (make) => times(2000, (n) => make(`app-${n}`, n))
const plainCrowd = crowd((name) => ingress(name, [rule(HOST, path(`/${name}/`))]))

/** How often each rule of a policy fires, with 'skipped' for one that was skipped. */
function outcomeOf(t, policyName, object, state = []) {
  const { errors, findings, skipped } = review(bundled, object, { state: [...cluster, ...state] })
  const isOwn = ({ policy }) => policy === policyName
  t.same(errors.filter(isOwn), [])
  const outcome = {}
  for (const { rule } of findings.filter(isOwn)) outcome[rule] = (outcome[rule] ?? 0) + 1
  for (const { rule } of skipped.filter(isOwn)) outcome[rule] = 'skipped'
  return outcome
}

t.test('each of 1,000 paths is compared with the others', async (t) => {
  const big = (make, settings) => ingress('big', [rule(HOST, ...times(1000, make))], settings)
  const twice = big((n) => path(`/p${n % 500}`, n < 500 ? 'web' : 'other'))
  t.same(outcomeOf(t, 'path-taken', twice), { 'same-ingress': 500 })
  const passed = big((n) => path(`/p${n}`), { 'ssl-passthrough': 'true' })
  t.same(outcomeOf(t, 'ssl-passthrough', passed), { 'path-ignored': 1000, 'plain-backend': 1 })
  const shadowed = big((n) => (n === 0 ? path('/(.*)/?', 'other') : path(`/p${n}`)), REGEX)
  t.same(outcomeOf(t, 'regex-mode', shadowed), { shadowed: 999 })

  const paired = (tail) => (n) => path(`/p${n % 500}${n < 500 ? '' : tail}`)
  t.same(outcomeOf(t, 'rewrite-target', big(paired('/(.*)'), { 'rewrite-target': '/$1' })), {})
  t.same(outcomeOf(t, 'path-syntax', big(paired('/*'))), {})
})

t.test('each of the 1,000 paths of a canary is compared with its primary', async (t) => {
  const rules = (prefix) => [rule(HOST, ...times(1000, (n) => path(`/p${n}`, `${prefix}${n}`)))]
  const primary = ingress('primary', rules('old'))
  t.same(outcomeOf(t, 'canary', ingress('next', rules('new'), CANARY), [primary]), {})
  t.same(outcomeOf(t, 'canary', ingress('next', rules('old'), CANARY), [primary]), { 'same-backend': 1000 })
  t.same(outcomeOf(t, 'canary', ingress('next', rules('new'), CANARY)), { 'no-primary': 1000 })
})

t.test('each of 1,000 hosts is compared with a neighbour that has them too', async (t) => {
  const everywhere = (one) => times(1000, (n) => rule(hostOf(n), one))
  const exact = ingress('exact', everywhere(path('/health', 'web', 'Exact')))
  const regex = ingress('api', everywhere(path('/api/.*')), REGEX)
  t.same(outcomeOf(t, 'regex-mode', regex, [exact]), { 'changes-neighbour': 1000 })
  const passed = ingress('passed', everywhere(path('/')), { 'ssl-passthrough': 'true' })
  t.same(outcomeOf(t, 'ssl-passthrough', passed, [exact]), { 'host-taken': 1000, 'plain-backend': 1 })
})

t.test('1,000 hosts fit their tls entries', async (t) => {
  const rules = times(1000, (n) => rule(hostOf(n), path('/')))
  const hosts = times(1000, hostOf)
  const lone = ingress('big', rules, {}, { tls: [{ hosts, secretName: 'tls' }] })
  t.same(outcomeOf(t, 'tls-certificate', lone, [certificate(hosts)]), {})
  const pairs = ingress(
    'big',
    rules,
    {},
    { tls: hosts.map((one) => ({ hosts: [one, `*.${one}`], secretName: 'tls' })) },
  )
  t.same(outcomeOf(t, 'tls-host', pairs), {})
  t.same(outcomeOf(t, 'tls-secret', pairs), { missing: 1 })
})

t.test('the last of 2,000 Ingresses on a host counts', async (t) => {
  const exact = ingress('z', [rule(HOST, path('/health', 'web', 'Exact'))])
  const regex = ingress('api', [rule(HOST, path('/api/.*'))], REGEX)
  t.same(outcomeOf(t, 'regex-mode', regex, plainCrowd), {})
  t.same(outcomeOf(t, 'regex-mode', regex, [...plainCrowd, exact]), { 'changes-neighbour': 1 })
})

t.test('the last of 2,000 users of a Service or a Secret counts', async (t) => {
  const user = (name, host, port) =>
    ingress(name, [rule(host, path('/', 'web', 'Prefix', port))], {}, { tls: [{ hosts: [host], secretName: 'tls' }] })
  const withLast = [...crowd((name, n) => user(name, hostOf(n), 80)), user('z', 'example.org', 8080)]
  const [web, wildcard] = [service('shop', 'web'), certificate(['*.example.com'])]
  const { review: change } = watching(bundled, [...cluster.slice(0, 2), ...withLast])
  t.same(brokenBy(change(null, web)), ['Ingress shop/z ingress-backend/missing-port'])
  t.same(brokenBy(change(null, wildcard)), ['Ingress shop/z tls-certificate/host-not-covered'])
})

t.test('the Ingresses of another class do not hide one of this class', async (t) => {
  const catchAll = (name, ingressClassName) =>
    ingress(name, [], {}, { ingressClassName, defaultBackend: path('/').backend })
  const state = [...crowd((name) => catchAll(name, 'other')), catchAll('z', 'nginx')]
  t.same(outcomeOf(t, 'catch-all-taken', catchAll('new', 'nginx'), state), { 'other-ingress': 1 })
})

t.test('more patterns on a host than can be tried are a skip', async (t) => {
  const patterns = times(101, (n) => ingress(`app-${n}`, [rule(HOST, path(`/(en|fr)/app-${n}`, 'other'))], REGEX))
  const plain = ingress('plain', [rule(HOST, path('/cart'))])
  t.same(outcomeOf(t, 'regex-mode', plain, patterns.slice(1)), {})
  t.same(outcomeOf(t, 'regex-mode', plain, patterns), { shadowed: 'skipped' })
})
