import fc from 'fast-check'
import jsonPatch from 'fast-json-patch'
import t from 'tap'
import { load, pod, policy, review, workload } from '../support/inline-policies.js'

const RUNS = { seed: 20, numRuns: 300 }

// Beside the bundled policies: patches with missing parents, computed keys, and one patch that enables another.
// They write to made-up maps, since labels and annotations may not have the awkward keys.
const extra = policy(
  'extra',
  { kinds: ['Workload'] },
  {
    action: 'mutate',
    when: 'has(podSpec.hostnameOverride)',
    field: 'dyn(object.metadata).notes[podSpec.hostnameOverride]',
    value: 'host',
  },
  {
    action: 'mutate',
    for: { c: 'podSpec.containers' },
    field: 'c.securityContext.capabilities.drop',
    value: ['NET_RAW'],
  },
  { action: 'mutate', for: { key: 'dyn(object.metadata).?marks.orValue({})' }, field: 'key', value: 'same' },
  { action: 'mutate', when: '!has(podSpec.hostnameOverride)', field: 'podSpec.hostnameOverride', value: 'a/b~c' },
  { action: 'deny', when: "podSpec.dnsPolicy == 'ClusterFirstWithHostNet' && size(podSpec.containers) > 1" },
)
const enforce = load(extra, { bundled: true })
const dryRun = load(extra, { bundled: true, mode: 'dry-run' })

const someOf = (fields) => fc.record(fields, { requiredKeys: [] })
const key = fc.constantFrom('app', 'a.io/b', '~', '__proto__', 'constructor', '0')
const metadata = someOf({
  marks: fc.dictionary(key, fc.constantFrom('same', 'other')),
  notes: fc.dictionary(key, key),
})
const container = fc.record(
  {
    name: fc.constant('c'),
    image: fc.constantFrom('app:1', 'registry.k8s.io/ingress-nginx/controller:v1.11.2'),
    securityContext: someOf({
      runAsUser: fc.constantFrom(33, 101),
      capabilities: someOf({ drop: fc.subarray(['ALL', 'NET_RAW']) }),
    }),
  },
  { requiredKeys: ['name', 'image'] },
)
const podSpec = someOf({
  hostNetwork: fc.boolean(),
  dnsPolicy: fc.constantFrom('ClusterFirst', 'Default'),
  hostnameOverride: key,
  containers: fc.array(container, { minLength: 1, maxLength: 3 }),
})
const ingress = (spec, meta) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'Ingress',
  metadata: { name: 'web', ...meta },
  spec,
})
const shapes = [
  pod,
  (spec, meta) => workload('Deployment', spec, meta),
  (_, meta) => ingress({ rules: [{ host: 'a.io' }] }, meta),
]
const parts = fc.tuple(podSpec, metadata)
const requests = fc.tuple(fc.constantFrom(...shapes), parts, fc.option(parts)).map(([shape, now, before]) => ({
  object: JSON.parse(JSON.stringify(shape(...now))),
  oldObject: before && JSON.parse(JSON.stringify(shape(...before))),
  state: [
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'IngressClass',
      metadata: { name: 'only' },
      spec: { controller: 'a.io/b' },
    },
  ],
}))

function holds(t, name, predicate) {
  const details = fc.check(fc.property(requests, predicate), RUNS)
  t.notOk(details.failed, name, {
    counterexample: JSON.stringify(details.counterexample),
    error: details.errorInstance,
  })
}

const summary = (findings) =>
  findings
    .map((one) => `${one.policy}/${one.rule} ${one.field} ${one.wouldBe ?? one.outcome} ${one.message}`)
    .sort()
    .join('\n')

holds(t, 'every patch applies, and a second pass finds none', ({ object, ...options }) => {
  const first = review(enforce, object, { ...options, stage: 'mutate' })
  const operations = first.findings.map(({ patch }) => patch)
  // The library cannot write to a key named __proto__, so that one is renamed for it.
  const renamed = (value) => JSON.parse(JSON.stringify(value).replaceAll('__proto__', 'proto'))
  const patched = jsonPatch.applyPatch(
    renamed(first.request.object),
    renamed(operations),
    true,
    true,
    false,
  ).newDocument
  const second = review(enforce, first.object, { ...options, stage: 'mutate' })
  return (
    first.errors.length === 0 &&
    JSON.stringify(patched) === JSON.stringify(renamed(first.object)) &&
    second.findings.length === 0
  )
})

holds(t, 'the two webhooks together say what one pass over both says', ({ object, ...options }) => {
  const mutated = review(enforce, object, { ...options, stage: 'mutate' })
  const validated = review(enforce, mutated.object, { ...options, stage: 'validate' })
  return summary([...mutated.findings, ...validated.findings]) === summary(review(enforce, object, options).findings)
})

holds(t, 'dry-run changes nothing and reports what enforce does', ({ object, ...options }) => {
  const { findings } = review(dryRun, object, { ...options, stage: 'validate' })
  return (
    review(dryRun, object, { ...options, stage: 'mutate' }).findings.length === 0 &&
    findings.every(({ outcome, patch }) => patch === undefined && outcome !== 'denied') &&
    summary(findings) === summary(review(enforce, object, options).findings)
  )
})

holds(t, 'an unchanged object is never denied', ({ object, state }) =>
  review(enforce, object, { oldObject: object, state }).findings.every(({ outcome }) => outcome !== 'denied'),
)
