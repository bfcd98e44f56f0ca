// Rules and requests from one small vocabulary, so that the rules often fire and often fail.
import fc from 'fast-check'
import { CONTROLLER_USERS } from '#dist/engine/template-pod.js'
import { library, policy } from '../../support/inline-policies.js'

const oneOf = fc.constantFrom
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true })
const few = (element, minLength = 0) => fc.array(element, { minLength, maxLength: 2 })
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 12 }, { arbitrary: rare, weight: 1 })

export const WIDGET_DEFINITION = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'widgets.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
}

export const SHARED = library({
  data: { teams: ['a', "it's"], tiers: { a: 1, c: 2 } },
  let: { team: "object.metadata.?labels.team.orValue('none')" },
  functions: {
    labelOf: { args: ['object', 'key'], return: "object.metadata.?labels[?key].orValue('')" },
    isPinned: { args: ['c'], let: { image: 'c.image' }, return: "image.contains(':')" },
  },
})

const ANY_KIND = [
  'has(object.metadata.labels)',
  "object.metadata.labels.team == 'a'",
  "'team' in object.metadata.labels",
  "object.metadata.?labels.team == optional.of('b')",
  "object.metadata.?annotations[?'example.com/note'].hasValue()",
  "object.metadata.annotations['example.com/note'].matches('^a+$')",
  "object.metadata.?labels.orValue({}).exists(key, key.startsWith('t'))",
  'size(object.metadata.?annotations.orValue({})) > 1',
  'team in teams',
  'team in tiers',
  'team == params.team',
  'params.isStrict',
  "params.words.exists(word, labelOf(object, 'tier').endsWith(word))",
  "oldObject != null && labelOf(oldObject, 'team') != labelOf(object, 'team')",
  "oldObject.metadata.?labels.team.orValue('') == 'a'",
  'oldObject == null || object.metadata.?labels == oldObject.metadata.?labels',
  "request.operation == 'UPDATE'",
  "request.namespace == 'shop'",
  "request.name.startsWith('ingress')",
  "request.userInfo.username.endsWith('-controller')",
  "'developers' in request.userInfo.groups",
  "object.kind == 'Pod'",
  "team.upperAscii() == 'A'",
  'int(team) > 0',
  "cluster.get('Service', 'shop', team).hasValue()",
]

const WORKLOAD = [
  'podSpec.hostNetwork',
  'podSpec.?hostNetwork.orValue(false)',
  "podSpec.?dnsPolicy.orValue('') == 'ClusterFirst'",
  'podSpec.?securityContext.runAsUser.orValue(1) < 1',
  'podSpec.securityContext.runAsUser == 0',
  'size(podSpec.containers) >= 2',
  'podSpec.containers.all(c, isPinned(c))',
  'podSpec.containers.exists(c, c.ports.exists(p, p.containerPort == 80))',
  "podSpecOf(object).containers.exists(c, 'x' in c.?args.orValue([]))",
  "podMeta.?labels.tier.orValue('') == 'a'",
]

const TESTS = {
  Pod: WORKLOAD,
  Workload: WORKLOAD,
  Deployment: [...WORKLOAD, 'object.spec.replicas > 1', 'oldObject != null && object.spec != oldObject.spec'],
  ConfigMap: ["object.data.mode == 'a'", "object.?data.mode.orValue('').matches('(a|b)+c')", 'has(object.data)'],
  Node: ['object.spec.?unschedulable.orValue(false)', "object.spec.?taints.orValue([]).exists(t, t.key == 'a')"],
  Widget: [
    'object.spec.a',
    'object.spec.a > 1',
    "object.?spec.a.orValue('') == 'a'",
    "object.spec.a.startsWith('a')",
    'has(object.spec.a.b)',
    'size(object.spec.?b.orValue([])) > 0',
    'object.spec.b.exists(x, x == 1)',
    "'a' in object.spec.b",
    'object.spec.?a == object.spec.?b',
  ],
}

const LOOPS = [
  [{ c: 'podSpec.containers' }, ['isPinned(c)', 'has(c.ports)', "c.name == 'c0'"]],
  [{ c: 'podSpec.containers', p: 'c.?ports.orValue([])' }, ['p.containerPort > 80', 'has(p.hostPort)', 'isPinned(c)']],
]

function expression(tests, depth) {
  const leaf = fc.oneof(oneOf(...ANY_KIND), oneOf(...tests))
  if (depth === 0) return leaf
  const part = expression(tests, depth - 1)
  const forms = oneOf('(A) && (B)', '(A) && (B)', '(A) || (B)', '!(A)', '(A) ? (B) : (C)', '(A) == (B)', 'A')
  return fc
    .tuple(forms, part, part, part)
    .map(([form, A, B, C]) => form.replace(/[ABC]/g, (name) => ({ A, B, C })[name]))
}

const PATCH = { action: 'mutate', field: 'object.metadata.labels.tier', value: 'a' }

/** A policy of one rule, so that no other rule's condition hides a mistake in its own. */
export const authorsPolicy = oneOf(...Object.keys(TESTS)).chain((kind) =>
  oneOf([undefined, TESTS[kind]], ...(TESTS[kind].includes(WORKLOAD[0]) ? LOOPS : [])).chain(([loops, tests]) =>
    fc
      .tuple(
        some({ when: expression(TESTS[kind], 0), controllerMade: oneOf('spare', 'judge') }),
        expression(tests, 2),
        oneOf({ action: 'deny', operations: ['CREATE', 'UPDATE', 'DELETE'] }, { action: 'warn' }, PATCH),
      )
      .map(([spec, when, rule]) => {
        const params = { team: 'a', isStrict: false, words: ['a', 'c'] }
        return policy('own', { kinds: [kind], params, ...spec }, { ...rule, ...(loops && { for: loops }), when })
      }),
  ),
)

const word = oneOf('a', 'b', 'c')
const many = (length, entry) => Array.from({ length }, (_, position) => entry(position))
const crowd = fc.constant(Object.fromEntries(many(600, (position) => [`k${position}`, 'a'])))
const text = mostly(word, fc.constant('a'.repeat(100_000)))

const labels = mostly(some({ team: word, tier: word }), crowd)
const annotations = mostly(
  some({
    'example.com/note': text,
    'cluster-autoscaler.kubernetes.io/scale-down-disabled': word,
    'openshift.io/sa.scc.uid-range': word,
    'kubectl.kubernetes.io/last-applied-configuration': word,
  }),
  crowd,
)

const container = some({
  args: mostly(few(oneOf('x', 'y')), fc.constant(many(5000, String))),
  ports: oneOf([{ containerPort: 80 }], [{ containerPort: 81, hostPort: 81 }], [{ containerPort: 53 }]),
}).chain((rest) =>
  oneOf('app', 'app:1', 'registry.k8s.io/ingress-nginx/controller:v1.9.0').map((image) => ({ ...rest, image })),
)

// A pod without containers is invalid, but the mutating webhook sees it first.
const podSpec = fc
  .tuple(
    mostly(few(container, 1), fc.constant([])),
    some({
      hostNetwork: fc.boolean(),
      dnsPolicy: oneOf('ClusterFirst', 'ClusterFirst', 'Default'),
      nodeSelector: some({ team: word }),
      priorityClassName: oneOf('', '', 'system-node-critical'),
      securityContext: some({ runAsUser: oneOf(0, 101) }),
    }),
  )
  .map(([containers, rest]) => ({ ...rest, containers: containers.map((one, n) => ({ ...one, name: `c${n}` })) }))

const anyValue = oneOf(true, false, null, 1, 2, 1.5, 'a', [], [1, 'a'], { b: 1 }, { a: null })

const BODIES = {
  Pod: podSpec.map((spec) => ({ apiVersion: 'v1', spec })),
  Deployment: fc.tuple(podSpec, oneOf(0, 1, 3), some({ tier: word })).map(([spec, replicas, tier]) => ({
    apiVersion: 'apps/v1',
    spec: {
      replicas,
      selector: { matchLabels: { app: 'web' } },
      template: { metadata: { labels: { app: 'web', ...tier } }, spec },
    },
  })),
  Service: oneOf(80, 81).map((port) => ({ apiVersion: 'v1', spec: { clusterIP: 'None', ports: [{ port }] } })),
  ConfigMap: some({ data: some({ mode: text, 'allow-snippet-annotations': word }) }).map((rest) => ({
    apiVersion: 'v1',
    ...rest,
  })),
  Node: some({ unschedulable: fc.boolean(), taints: word.map((key) => [{ key, effect: 'NoSchedule' }]) }).map(
    (spec) => ({ apiVersion: 'v1', spec }),
  ),
  Namespace: fc.constant({ apiVersion: 'v1' }),
  Widget: some({ spec: mostly(some({ a: anyValue, b: anyValue }), anyValue) }).map((rest) => ({
    apiVersion: 'example.com/v1',
    ...rest,
  })),
}

const objectOf = (kind) =>
  fc.tuple(BODIES[kind], some({ labels, annotations })).map(([body, metadata]) => ({ ...body, kind, metadata }))

/** An `object`, and the parts of it that an update takes from `other`. */
export const story = oneOf('Pod', ...Object.keys(BODIES)).chain((kind) =>
  fc.record({
    object: objectOf(kind),
    other: objectOf(kind),
    edits: fc.subarray(['labels', 'annotations', 'body'], { maxLength: 2 }),
    name: oneOf('ingress-nginx', 'web'),
    namespace: oneOf('shop', 'default'),
    user: fc.oneof(oneOf('dev', 'admin'), oneOf(...CONTROLLER_USERS)),
  }),
)
