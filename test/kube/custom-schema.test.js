// Field checks for custom kinds, in policies, in their tests and in `check`.
import { join } from 'node:path'
import t from 'tap'
import { customSchemaOf } from '#dist/kube/custom-schema.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { checkJson } from '../support/check.js'
import { folderWith, library, load, loadErrors, policy, review } from '../support/inline-policies.js'
import { runPortcullis } from '../support/run-portcullis.js'

const text = { type: 'string' }
const struct = (properties, marks) => ({ type: 'object', properties, ...marks })
const PRESERVES = { 'x-kubernetes-preserve-unknown-fields': true }

/** `specs` holds the schema of `spec` by version. */
function definition(specs, { group = 'example.com', kind = 'Widget', unserved } = {}) {
  const plural = `${kind.toLowerCase()}s`
  const versions = Object.entries(specs).map(([name, spec], position) => ({
    name,
    served: name !== unserved,
    storage: position === 0,
    schema: { openAPIV3Schema: struct({ metadata: { type: 'object' }, spec }) },
  }))
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
  }
}

const declared = (group, plural) => ({ group, plural, scope: 'Namespaced' })
const CERT_MANAGER = library({
  kinds: {
    Certificate: declared('cert-manager.io', 'certificates'),
    Issuer: declared('cert-manager.io', 'issuers'),
    Unheard: declared('cert-manager.io', 'unheards'),
  },
})

const certificate = (spec, apiVersion = 'cert-manager.io/v1') => ({
  apiVersion,
  kind: 'Certificate',
  metadata: { name: 'web' },
  spec: { secretName: 'web', ...spec },
})

/** Each case is `[when, error]`, without an error if it must load. */
function assertLoads(t, documents, kinds, cases) {
  for (const [when, error] of cases) {
    const errors = loadErrors([...documents, policy('p', { kinds }, { action: 'warn', when })])
    if (error === undefined) t.strictSame(errors, [], when)
    else t.match(errors[0]?.message, error, when)
  }
}

const OF_A_PROXY = /traefik|GatewayClassConfig|envoyproxy|nginx\.org|istio|kgateway|gke|k8s\.aws|\.trust\./

t.test('every bundled custom kind is in the table, but for those of single proxies', async (t) => {
  const kinds = loadPolicySet({ directories: [], bundled: true }).kinds.all()
  const custom = kinds.filter((kind) => kind.custom && !OF_A_PROXY.test(kind.id))
  t.ok(custom.length > 0)
  for (const kind of custom) t.ok(customSchemaOf(kind)?.field('spec'), kind.id)
})

t.test('a misspelt field of a bundled kind does not load', async (t) => {
  assertLoads(
    t,
    [CERT_MANAGER],
    ['Certificate'],
    [
      ["object.spec.isuerRef.name == 'a'", /1\.yaml:\d+:\d+.*has no field "isuerRef"\. Did you mean "issuerRef"\?/],
      ['has(object.spec.dnsName)', /Did you mean "dnsNames"/],
      ["object.spec.issuerRef.nmae == 'a'", /Did you mean "name"/],
      ['has(object.spec.isCa)', /Did you mean "isCA"/],
      ['has(object.sepc)', /Did you mean "spec"/],
      ['has(object.metadata.nonsense)', /ObjectMeta has no field/],
      ["object.spec.isCA == 'true'", /is always false/],
      ["cluster.list('Issuer').exists(i, i.spec.acme.solvers.exists(s, has(s.htp01)))", /Did you mean "http01"/],
    ],
  )
})

t.test('what may work on some cluster loads', async (t) => {
  assertLoads(
    t,
    [CERT_MANAGER],
    ['Certificate'],
    [
      ['object.spec.keySize < 2048'], // Only old releases have it.
      ['object.spec.futureSetting.anything == 1'],
      ['has(object.spec.dnsNamesV2)'],
      ['has(dyn(object.spec).issuerRefs)'],
      ["object.spec.privateKey.algorithm == 'FutureCurve'"],
      ["object.spec.?privateKey.?size.orValue('') == ''"],
      ["object.spec.?issuerRef.orValue({}).?kind.orValue('') == ''"],
    ],
  )
  assertLoads(t, [CERT_MANAGER], ['Unheard'], [['has(object.spec.isuerRef) && has(object.sepc)']])
})

t.test('a rule for several kinds may read the fields of each, and no slip for one', async (t) => {
  assertLoads(
    t,
    [CERT_MANAGER],
    ['Certificate', 'Issuer', 'Ingress'],
    [
      ['has(object.spec.issuerRef) || has(object.spec.acme) || has(object.spec.tls) || has(object.spec.future)'],
      ['has(object.spec.isuerRef)', /Did you mean "issuerRef"/],
    ],
  )
})

t.test("an author's CustomResourceDefinition gives its kind's fields", async (t) => {
  const v1 = struct({
    colour: text,
    size: { type: 'integer' },
    ratio: { type: 'number' },
    port: { 'x-kubernetes-int-or-string': true },
    parts: { type: 'array', items: struct({ name: text }) },
    byZone: { type: 'object', additionalProperties: struct({ weight: { type: 'integer' } }) },
    values: struct({ known: struct({ inner: text }) }, PRESERVES),
    template: struct({ spec: struct({ image: text }) }, { 'x-kubernetes-embedded-resource': true }),
  })
  const v2 = struct({ colours: { type: 'array', items: text }, size: text })
  const widget = definition({ v1, v2, v0: struct({ colur: text }) }, { unserved: 'v0' })
  assertLoads(
    t,
    [widget],
    ['Widget'],
    [
      ["object.spec.colour in object.spec.colours && object.metadata.name == 'a'"],
      ["object.spec.size == 1 || object.spec.size == 'large'"],
      ["object.spec.port == 80 || object.spec.port == 'http'"],
      ['object.spec.ratio + 1 > 2'],
      ['has(object.spec.values.knwon) && has(object.spec.template.metadata.name)'],
      ['has(object.spec.colur)', /Did you mean "colour"/],
      ['object.spec.colour == 1', /is always false/],
      ['object.spec.parts.exists(part, has(part.nam))', /Did you mean "name"/],
      ["object.spec.byZone['a'].wieght > 0", /Did you mean "weight"/],
      ['has(object.spec.values.known.iner)', /Did you mean "inner"/],
    ],
  )
  const free = definition({ v1, v2: { type: 'object', ...PRESERVES } })
  assertLoads(t, [free], ['Widget'], [['has(object.spec.colur) && object.spec.colour == 1']])
})

t.test("an author's CustomResourceDefinition wins over the table", async (t) => {
  const newer = definition({ v1: struct({ issuerRefs: text }) }, { group: 'cert-manager.io', kind: 'Certificate' })
  assertLoads(t, [CERT_MANAGER], ['Certificate'], [['has(object.spec.issuerRefs)', /Did you mean/]])
  assertLoads(
    t,
    [CERT_MANAGER, newer],
    ['Certificate'],
    [['has(object.spec.issuerRefs)'], ['has(object.spec.isuerRefs)', /Did you mean "issuerRefs"/]],
  )
})

t.test('a patch may set a field that the table lacks, but no misspelt one', async (t) => {
  const setting = (field, value) => [
    CERT_MANAGER,
    policy('p', { kinds: ['Certificate'] }, { action: 'mutate', when: true, field, value }),
  ]
  const set = load(setting('object.spec.privateKey', { size: 4096, futureSetting: true }))
  const { findings, errors } = review(set, certificate({ issuerRefs: [], isCA: { newShape: true } }))
  t.strictSame([findings.map(({ outcome }) => outcome), errors], [['patched'], []])
  t.match(loadErrors(setting('object.spec.privateKey', { algoritm: 'RSA' }))[0].message, /Did you mean "algorithm"/)
})

t.test('check warns of a misspelt field, and says nothing of what may be newer', async (t) => {
  const policies = folderWith({
    'kinds.yaml': CERT_MANAGER,
    'p.yaml': policy('p', { kinds: ['Pod'] }, { action: 'warn', when: false }),
  })
  const check = (object) => checkJson(['-', '--no-bundled', '--policies', policies], { input: JSON.stringify(object) })
  const misspelt = await check(certificate({ dnsName: ['a'] }))
  t.equal(misspelt.code, 0)
  t.match(misspelt.findings, [
    { rule: 'unknown-field', outcome: 'warned', field: 'spec.dnsName', fix: 'Did you mean dnsNames?' },
  ])
  for (const object of [
    certificate({ futureSetting: 1, isCA: {} }),
    certificate({ dnsName: 'a' }, 'cert-manager.io/v2'),
  ]) {
    const { code, findings } = await check(object)
    t.strictSame([code, findings], [0, []])
  }
})

t.test("portcullis test refuses a misspelt field in a test's object", async (t) => {
  const run = (spec) => {
    const cases = [
      { name: 'fires', set: { 'spec.isCA': true }, expect: [{ rule: 'r0' }] },
      { name: 'quiet', expect: [] },
    ]
    const folder = folderWith({
      'kinds.yaml': CERT_MANAGER,
      'p.yaml': policy('p', { kinds: ['Certificate'] }, { action: 'warn', when: 'has(object.spec.isCA)' }),
      'p.test.yaml': { apiVersion: 'portcullis/v1', kind: 'Test', object: certificate(spec), cases },
    })
    return runPortcullis(['test', '--no-bundled', join(folder, 'p.test.yaml')])
  }
  t.match(await run({ futureSetting: 1 }), { code: 0 })
  const { code, stdout, stderr } = await run({ dnsName: ['a'] })
  t.equal(code, 2)
  t.match(stdout + stderr, /p\.test\.yaml:\d+:\d+.*has no field "dnsName"\. Did you mean "dnsNames"\?/s)
})
