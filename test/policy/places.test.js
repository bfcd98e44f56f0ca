import t from 'tap'
import { library, load, pod, policy, review, workload } from '../support/inline-policies.js'

const shared = library({
  let: { everyContainer: 'podSpec.?initContainers.orValue([]) + podSpec.containers' },
  functions: { wrapped: { args: ['c'], return: { container: 'c' } } },
})
const object = pod(
  {
    securityContext: { runAsUser: 1 },
    initContainers: [{ name: 'init', image: 'i' }],
    containers: [
      { name: 'a', image: 'i', args: ['x', 'y', 'x'] },
      { name: 'b', image: 'i', command: ['y'], args: ['y'], securityContext: { runAsUser: 2 } },
    ],
  },
  { annotations: { 'b.io/k': '1', a: '2' } },
)

function fieldsOf(rule, subject = object) {
  const verdict = review(load([shared, policy('p', { kinds: ['Workload'] }, { action: 'warn', ...rule })]), subject)
  return [...verdict.findings.map(({ field }) => field), ...verdict.errors.map(({ message }) => message)]
}

const each = { c: 'podSpec.containers' }
const cases = [
  ['an absent field', { field: 'podSpec.dnsConfig.nameservers' }, ['spec.dnsConfig.nameservers']],
  ['a computed key', { field: "object.metadata.annotations['b.io/' + 'k']" }, ['metadata.annotations["b.io/k"]']],
  [
    'an element after filter',
    { for: { c: "podSpec.containers.filter(c, c.name == 'b')" }, field: 'c.image' },
    ['spec.containers[1].image'],
  ],
  [
    'a joined list',
    { for: { c: 'everyContainer' }, field: 'c' },
    ['spec.initContainers[0]', 'spec.containers[0]', 'spec.containers[1]'],
  ],
  [
    'equal scalars after filter',
    { for: { ...each, arg: "c.?args.orValue([]).filter(a, a == 'x')" }, field: 'arg' },
    ['spec.containers[0].args[0]', 'spec.containers[0].args[2]'],
  ],
  [
    'scalars of a joined list',
    {
      for: { ...each, word: 'words' },
      let: { words: 'c.?command.orValue([]) + c.args' },
      when: "word == 'y'",
      field: 'word',
    },
    ['spec.containers[0].args[1]', 'spec.containers[1].command[0]', 'spec.containers[1].args[0]'],
  ],
  [
    'the keys of a map',
    { for: { key: 'podMeta.annotations' }, field: 'key' },
    ['metadata.annotations.a', 'metadata.annotations["b.io/k"]'],
  ],
  [
    'filtered keys',
    { for: { key: "podMeta.annotations.filter(k, k == 'a')" }, field: 'key' },
    ['metadata.annotations.a'],
  ],
  [
    'a map that went through a function',
    { field: 'wrapped(podSpec.containers[1]).container.name' },
    ['spec.containers[1].name'],
  ],
  [
    'an index into a filtered list',
    { field: "podSpec.containers.filter(c, c.name == 'b')[0].name" },
    ['spec.containers[1].name'],
  ],
  [
    'the alternative that was taken',
    { for: each, let: { uid: 'c.?securityContext.runAsUser.or(podSpec.?securityContext.runAsUser)' }, field: 'uid' },
    ['spec.securityContext.runAsUser', 'spec.containers[1].securityContext.runAsUser'],
  ],
  ['a choice', { field: 'has(podSpec.hostname) ? podSpec.hostname : podSpec.subdomain' }, ['spec.subdomain']],
]
for (const [name, rule, expected] of cases) t.same(fieldsOf(rule), expected, name)
t.match(
  fieldsOf({ let: { n: 'size(podSpec.containers)' }, field: 'n' }),
  [/^"field" is not a place in the object, at .*1\.yaml:\d+/],
  "a computed value is blamed on the rule's file",
)

const cronJob = {
  apiVersion: 'batch/v1',
  kind: 'CronJob',
  metadata: { name: 'a' },
  spec: { jobTemplate: workload('Job') },
}
t.same(fieldsOf({ for: each, field: 'c.image' }, cronJob), ['spec.jobTemplate.spec.template.spec.containers[0].image'])
