import t from 'tap'
import { library, load, loadErrors, policy } from '../support/inline-policies.js'

const HEAD = 'apiVersion: portcullis/v1\nkind: Policy\nmetadata:\n  name: p\nspec:\n  kinds: [Deployment]\n  rules:\n'
const withLines = (...lines) =>
  `${HEAD}    - name: r\n      action: warn\n      message: m\n${lines.map((line) => `      ${line}\n`).join('')}`
const withRule = (rule, spec = {}) => policy('p', { kinds: ['Deployment'], ...spec }, { action: 'warn', ...rule })

/** `caret` is the text that the caret must stand under. */
function refuses(name, documents, reason, caret) {
  const errors = loadErrors(documents)
  t.match(
    errors.map((error) => error.reason),
    [reason],
    name,
  )
  const { excerpt, column } = errors[0].position
  t.equal(excerpt.slice(column - 1, column - 1 + caret.length), caret, `${name}: the caret`)
}

refuses('a tag', withLines('when: !has(object.spec.replicas) && true'), /reads a leading "!" as a tag/, '!has')
refuses('a bare tag', withLines('when: ! true'), /as a tag/, '! true')
refuses('an unquoted colon', withLines('when: true ? true : false'), /Quote the text/, 'true')
refuses('a comment inside an expression', withLines("when: object.kind == 'a #b'"), /./, "'a")
refuses('a repeated key', withLines('when: true', 'when: false'), /unique/, 'when: false')
refuses('deep nesting', '? '.repeat(5000), /nested more than 100 levels/, '')
refuses('deep lists', `a: ${'['.repeat(300)}${']'.repeat(300)}`, /nested more than 100 levels/, '[')
refuses('an unknown key', withLines('whn: true'), /Unknown key "whn". Did you mean "when"/, 'whn')
refuses('an empty condition', withLines('when:'), /when is empty/, '')
refuses('a missing key', `${HEAD}    - name: r\n      action: warn\n`, /rules\[0\].message is missing/, 'name: r')
refuses('an action', withRule({ action: 'denny' }), /Did you mean "deny"/, 'denny')
refuses('a document kind', { kind: 'Polcy' }, /Did you mean "Policy"/, 'Polcy')
refuses('a kind', withRule({ kinds: ['Ingres'] }), /Unknown kind "Ingres". Did you mean "Ingress"/, 'Ingres')
refuses('syntax', withRule({ when: 'true && && false' }), /./, '&& false')
refuses('a variable', withRule({ when: 'objcet.kind == "a"' }), /Did you mean "object"/, 'objcet')
refuses('a function', withRule({ when: 'object.kind.startswith("a")' }), /Did you mean "startsWith"/, 'startswith')
refuses('a field', withRule({ when: 'podSpec.hostNetwrok' }), /PodSpec has no field.*"hostNetwork"/, 'hostNetwrok')
refuses('a field in has', withRule({ when: 'has(object.spec.replica)' }), /"replicas"/, 'replica')
refuses('a field after .?', withRule({ when: 'podSpec.?dnsPolcy.hasValue()' }), /"dnsPolicy"/, 'dnsPolcy')
refuses('a loop variable', withRule({ for: { c: 'podSpec.containers' }, when: 'c.imgae == ""' }), /"image"/, 'imgae')
refuses('a place', withRule({ field: 'object.spec.stratgy' }), /"strategy"/, 'stratgy')
refuses('a template', withRule({ message: 'in ${request.namespce} now' }), /"namespace"/, 'namespce')
refuses('a param', withRule({ when: 'params.limt > 1' }, { params: { limit: 1 } }), /"limit"/, 'limt')
refuses('an unused step', withRule({ let: { a: 'object.sepc' } }), /"spec"/, 'sepc')
refuses('a folded block', withLines('when: >-', '  true &&', '  podSpec.hostPid'), /"hostPID"/, 'hostPid')
refuses('a quoted scalar', withLines(`when: '''a'' == podSpec.hostnme'`), /"hostname"/, 'hostnme')
refuses('a neighbour', withRule({ when: "cluster.list('Service').all(s, has(s.spec.prots))" }), /"ports"/, 'prots')
refuses('a type', withRule({ when: 'object.spec.replicas == "1"' }), /int.*string/, '')
refuses('an optional condition', withRule({ when: 'podSpec.?hostNetwork' }), /orValue\(false\)/, 'podSpec')
refuses('a loop over a string', withRule({ for: { c: 'object.kind' } }), /needs a list or a map/, 'object')
refuses(
  'a pod spec without a pod',
  withRule({ kinds: ['Service'], when: 'podSpec.hostPID' }),
  /Only a workload/,
  'podSpec',
)
refuses('a value', withRule({ field: 'podSpec.hostNetwork', value: 'yes' }), /holds bool, but is given string/, 'yes')
refuses('a field of a value', withRule({ field: 'podSpec.dnsConfig', value: { serches: [] } }), /"searches"/, 'serches')
refuses('an open placeholder', withRule({ message: 'a ${object.kind' }), /never closed/, '${')
refuses('a place outside the object', withRule({ field: 'request.name' }), /must be a place/, 'request')
refuses(
  'a mutation without a value',
  withRule({ action: 'mutate', field: 'object.spec' }),
  /needs a "field" and a "value"/,
  'mutate',
)
refuses('an operation', withRule({ when: "request.operation == 'Create'" }), /Did you mean "CREATE"/, "'Create")
refuses('a verb', withRule({ when: "request.operation == 'PATCH'" }), /one of CREATE, UPDATE, DELETE/, "'PATCH")
refuses('a fixed value', withRule({ when: "podSpec.dnsPolicy != 'Clusterfirst'" }), /"ClusterFirst"/, "'Clusterf")
refuses(
  'a fixed value behind a step and a fallback',
  withRule({
    let: { pull: "podSpec.containers[0].?imagePullPolicy.orValue('unset')" },
    when: "pull in ['unset', 'No']",
  }),
  /never "No". It is one of Always, IfNotPresent, Never, unset/,
  "'No'",
)
refuses(
  'a fixed value of a neighbour',
  withRule({ when: "'Nodeport' in cluster.list('Service').map(s, s.spec.type)" }),
  /"NodePort"/,
  "'Nodeport",
)
refuses('a fixed value to set', withRule({ field: 'podSpec.dnsPolicy', value: 'default' }), /"Default"/, 'default')
refuses(
  'a fixed value inside one to set',
  withRule({ field: 'podSpec.tolerations', value: [{ effect: 'NoSchedul' }] }),
  /"NoSchedule"/,
  'NoSchedul',
)
refuses(
  'a quantity compared as text',
  withRule({ when: "podSpec.containers.exists(c, c.?resources.limits.memory.orValue('0') > '512Mi')" }),
  /Write quantity\(a\)/,
  'c.?resources',
)
refuses('a quantity compared with a number', withRule({ when: 'podSpec.overhead.cpu == 1' }), /quantity/, 'podSpec')
refuses('a key with a slash', withRule({ field: 'object.metadata.labels.a.io/name' }), /\['the\/key'\]/, 'name')
refuses('a fallback', withRule({ when: 'podSpec.?hostname.orValue(0) == 0' }), /holds string, but this is int/, '0)')
refuses("Kyverno's placeholder", withRule({ message: 'in {{ request.namespace }}' }), /as \$\{expression\}/, '{{')
refuses('a forgotten dollar', withRule({ fix: 'Rename {object.metadata.name}.' }), /as \$\{expression\}/, '{object')
refuses('text cut by a comment', withLines('fix: Ask in #platform first.'), /drops the rest/, '#platform')
refuses('a compared kind', withRule({ when: "!(object.kind in ['Pod', 'Deploymnet'])" }), /"Deployment"/, "'Deploymnet")
refuses('an optional in a message', withRule({ message: '${podSpec.?hostname}' }), /Add .orValue/, 'podSpec.?')
refuses(
  'an optional inside a value',
  withRule({ field: 'podSpec.subdomain', value: 'x-${podSpec.?hostname}' }),
  /Add .orValue/,
  'podSpec.?',
)
refuses('a cycle', withRule({ let: { a: 'b', b: 'a' } }), /a -> b -> a/, 'a:')
refuses('a hidden name', withRule({ let: { a: 2 } }, { let: { a: 1 } }), /"a" is taken, at .*:\d+/, 'a: 2')
refuses('a computed kind', withRule({ when: 'cluster.list(object.kind) == []' }), /name of a kind in quotes/, 'object')
refuses(
  'a missing namespace',
  withRule({ when: "cluster.get('Service', 'a').hasValue()" }),
  /'Service', namespace, name/,
  'cluster',
)
refuses('an access key', withRule({ when: "cluster.can('u', {'verbs': 'get'})" }), /Did you mean "verb"/, '{')
refuses('two policies of one name', [withRule({}), withRule({})], /"p" is taken/, 'p')

const lib = library({
  data: { table: [{ uid: 1 }] },
  functions: { imageOf: { args: ['c'], return: 'c.image' } },
  indexes: { services: { kinds: ['Service'], keys: "'all'", value: { type: 'object.spec.type' } } },
})
refuses('arity', [lib, withRule({ message: '${imageOf()}' })], /imageOf\(c\) takes 1 argument, not 0/, 'imageOf')
refuses(
  'an argument',
  [lib, withRule({ message: '${imageOf(podSpec)}' })],
  /cannot work with these.*no field "image"/,
  'imageOf',
)
refuses('a column', [lib, withRule({ when: 'table.exists(row, row.uuid == 1)' })], /"uid"/, 'uuid')
refuses('an index', [lib, withRule({ when: "cluster.find('service', '') == []" })], /"services"/, "'service'")
refuses('an index value', [lib, withRule({ when: "cluster.find('services', '')[0].typ == ''" })], /"type"/, 'typ')
refuses('recursion', library({ functions: { f: { return: 'f()' } } }), /f -> f/, 'f:')
refuses(
  'an index that reads the request',
  library({ indexes: { i: { kinds: ['Pod'], keys: 'request.name', value: 1 } } }),
  /object alone/,
  'i:',
)

t.test('what is allowed', async (t) => {
  t.same(loadErrors(withRule({ field: 'podSpec.subdomain', value: '${podSpec.?hostname}' })), [], 'an optional value')
  t.same(loadErrors(withRule({ when: "object.kind == 'Job' && request.operation != 'DELETE'" })), [], 'real names')
  t.same(loadErrors(withRule({ when: 'has(dyn(podSpec).fieldOfTheFuture)' })), [], 'the escape hatch')
  const newer = { when: "dyn(podSpec).dnsPolicy != 'Next'", field: 'dyn(podSpec).dnsPolicy', value: 'Next' }
  t.same(loadErrors(withRule(newer)), [], 'the escape hatch for a value')
  t.same(loadErrors(withRule({ when: "podSpec.dnsPolicy == ''" })), [], 'an empty value')
  t.same(loadErrors(withRule({ when: "podSpec.?dnsPolicy.orValue(request.name) == 'a'" })), [], 'an open fallback')
  t.same(loadErrors(withLines('fix: Set {a.b} and $${object.kind}. # a comment')), [], 'braces and comments')
  const widgets = library({ kinds: { Widget: { group: 'a.io', plural: 'widgets', scope: 'Namespaced' } } })
  t.same(loadErrors([widgets, withRule({ kinds: ['Widget'], when: 'object.anything.goes' })]), [], 'a custom kind')
  t.same(
    loadErrors(withRule({ kinds: ['Workload'], when: 'has(object.spec.schedule)' })),
    [],
    'a field of one of the kinds',
  )
})

t.test('a rule that looks for the pod where only some of its kinds have it gets a notice', async (t) => {
  const notices = (kinds, when) => load(withRule({ kinds, when })).notices.map(({ message }) => message)
  t.match(notices(['Pod', 'Deployment'], 'has(object.spec.containers)'), [/Deployment has no object.spec.containers/])
  t.match(notices(['Workload'], 'has(object.spec.template.spec.hostname)'), [/has no object.spec.template/])
  t.same(notices(['Workload'], "object.kind == 'Pod' && has(object.spec.nodeName)"), [])
  t.same(notices(['Pod', 'Deployment'], 'has(object.spec.hostname) || has(object.spec.template)'), [])
  t.same(notices(['Deployment', 'DaemonSet'], 'has(object.spec.template) && has(object.spec.replicas)'), [])
})

t.test('the faults of several files come at once, each with its line', async (t) => {
  const errors = loadErrors([withLines('whn: true'), withLines('fix: a', 'feild: b')])
  t.match(errors, [{ message: /0\.yaml:11:7: / }, { message: /1\.yaml:12:7: / }])
})
