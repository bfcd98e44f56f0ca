import fc from 'fast-check'
import t from 'tap'
import { ANSWERS_OF_KUBERNETES, casesOf, CORE, EXTENSIONS } from '../cel/conformance-cases.js'
import { skipWithoutModelledVersion as skip, startControlPlane } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { Comparison } from './comparison.js'
import { boundByLabel, configMap, resourceRule } from './documents.js'
import { FUNCTION_CASES, untypedExpression } from './function-cases.js'
import { DEFAULT_GIVERS, DEFAULT_TAKERS, OTHER_OBJECTS, ROUTE_DEFINITION } from './object-cases.js'
import * as cases from './policy-cases.js'

const seed = Number(process.env.DIFFERENTIAL_SEED ?? 7)

// Where text cannot be parsed, both sides fail, but Go's parsers give details that ours do not.
const PARSER_DETAILS =
  /(?<=resulted in error: )(?:(?:IP Address|network address).*parse error|.*error parsing regexp|.*(?:Major\.Minor\.Patch|number|[pP]re[rR]elease|[bB]uild)|error during formatting).*/s
const withoutParserDetails = (message) => message.replace(PARSER_DETAILS, 'unparsable')

const withoutRandomParts = (message) =>
  message
    .replace(/(?<="(?:web|kube-api-access)-)\w{5}|[\da-f-]{36}|(?<=odePort":)\d+/g, 'random')
    .replace(/"annotations":\{"kubernetes.io\/limit-ranger":"[^"]*"\}, /, '')

/** A validation that fails with the expression's value as its message, or else with its error. */
function showing(expression) {
  return { expression: `[dyn(${expression})].size() == 0`, messageExpression: `'%s'.format([[dyn(${expression})]])` }
}

function report(t, comparison) {
  t.comment(JSON.stringify(comparison.counts))
  t.strictSame(comparison.differences.slice(0, 5), [], 'the same verdicts and messages')
}

// Thousands of requests, on a machine that may be busy.
const timeout = 600_000
t.setTimeout(timeout)

t.test('Portcullis and the API server', { skip, timeout }, async (t) => {
  const plane = await startControlPlane(t)
  // Early, because the server's admission looks for new kinds only every 30 seconds.
  await plane.apply(cases.LIMIT_DEFINITION, ROUTE_DEFINITION)

  await t.test('compute the same with every library', { timeout }, async (t) => {
    const documents = FUNCTION_CASES.flatMap(({ expression }, position) => {
      const bound = expression.replace(/(?<![\w'%-])([ab])\b(?!')/g, 'string(object.data.$1)')
      return boundByLabel(`function-${position}`, { validations: [showing(bound)] })
    })
    const comparison = await Comparison.start(plane, documents)
    for (const [position, { inputs }] of FUNCTION_CASES.entries()) {
      for (const data of fc.sample(inputs, { numRuns: 20, seed: seed + position })) {
        await comparison.compare({ object: configMap({ case: `function-${position}` }, data) }, withoutParserDetails)
      }
    }
    report(t, comparison)
  })

  await t.test(
    'agree on generated expressions, escaped names and where the specification differs',
    { timeout },
    async (t) => {
      const deviations = [...CORE, ...EXTENSIONS].flatMap(casesOf).filter(({ name }) => name in ANSWERS_OF_KUBERNETES)
      const expressions = [
        ...fc.sample(untypedExpression, { numRuns: 160, seed }),
        ...deviations.map(({ source }) =>
          source.replace(/^x\./, "duration('123.321456789s').").replace(/^(".*?")\.format/, 'string(dyn($1)).format'),
        ),
        'object.metadata.namespace',
        'object.metadata.__namespace__',
        'object.data.x__dash__y',
        '[object.?absent != null, object.?data == null]',
        'request.options.kind',
        '[request.kind, request.requestKind]',
        'has(request.subResource)',
        'namespaceObject.status.phase',
        'has(dyn(namespaceObject).kind)',
      ]
      const documents = expressions.flatMap((source, position) =>
        boundByLabel(`expression-${position}`, { validations: [showing(source)] }),
      )
      const comparison = await Comparison.start(plane, documents)
      for (const position of expressions.keys()) {
        await comparison.compare(
          { object: configMap({ case: `expression-${position}` }, { a: 'text' }) },
          withoutParserDetails,
        )
      }
      report(t, comparison)
    },
  )

  await t.test('match, take parameters and fail alike', { timeout }, async (t) => {
    const generated = cases.policyCases(90, seed)
    const subjects = generated.map(({ name }) => cases.storedSubject(name))
    for (const { metadata } of cases.NAMESPACES) await plane.createNamespace(metadata.name)
    await plane.apply(...cases.NAMESPACES, ...cases.STORED, ...subjects)
    for (const limit of cases.LIMITS) {
      await eventually(
        'the kind is served',
        async () => (await plane.request('POST', '/apis/example.com/v1/limits', limit)).ok,
      )
    }
    const state = [cases.LIMIT_DEFINITION, ...cases.LIMITS, ...cases.NAMESPACES, ...cases.STORED, ...subjects]
    const probes = Object.entries({
      limit: [{ apiVersion: 'example.com/v1', kind: 'Limit' }, { name: 'loose' }],
      settings: [
        { apiVersion: 'v1', kind: 'ConfigMap' },
        { name: 'loose', namespace: 'shop' },
      ],
    }).map(([name, [paramKind, reference]]) => {
      const paramRef = { ...reference, parameterNotFoundAction: 'Deny' }
      return { name, documents: boundByLabel(name, { paramKind, validations: [showing('params.data')] }, { paramRef }) }
    })
    const comparison = await Comparison.start(
      plane,
      [...generated, ...probes].flatMap(({ documents }) => documents),
      state,
    )
    for (const { name } of probes) {
      const object = configMap({ case: name })
      await eventually('the API server has the parameters', async () => {
        return (await plane.create(object, { dryRun: true })).body.message?.includes('most')
      })
      await comparison.compare({ object })
    }
    for (const [position, { name }] of generated.entries()) {
      for (const request of fc.sample(cases.requestFor(name), { numRuns: 12, seed: seed + position })) {
        await comparison.compare(request)
      }
    }
    report(t, comparison)
    t.ok(comparison.counts.denied > 50 && comparison.counts.warned > 20, 'the policies do fire')
  })

  await t.test('fail alike where the kind of the parameters is not installed', { timeout }, async (t) => {
    const documents = Object.entries({
      absent: [{ apiVersion: 'example.com/v1', kind: 'Absent' }, 'Fail'],
      unserved: [{ apiVersion: 'example.com/v2', kind: 'Limit' }, 'Fail'],
      ignored: [{ apiVersion: 'example.com/v1', kind: 'Absent' }, 'Ignore'],
    }).map(([name, [paramKind, failurePolicy]]) => {
      const matchConstraints = { resourceRules: [resourceRule('configmaps', { resourceNames: [name] })] }
      const spec = { paramKind, failurePolicy, matchConstraints, validations: [{ expression: 'false' }] }
      const paramRef = { name: 'any', parameterNotFoundAction: 'Allow' }
      return boundByLabel(name, spec, { paramRef, validationActions: ['Warn'] })
    })
    const comparison = await Comparison.start(plane, documents.flat(), [cases.LIMIT_DEFINITION])
    for (const name of ['absent', 'unserved', 'ignored']) {
      for (const labels of [{ case: name }, {}]) await comparison.compare({ object: configMap(labels, {}, { name }) })
    }
    report(t, comparison)
    t.equal(comparison.counts.denied, 4)
  })

  await t.test('convert a custom resource to the version that a policy names', { timeout }, async (t) => {
    const shown = showing('[dyn(object.apiVersion), object.spec, dyn(request.kind), dyn(request.requestResource)]')
    const versions = ['v1', 'v1beta1', 'v1alpha1', 'v2']
    const documents = versions.flatMap((version) => {
      const matchConstraints = { resourceRules: [resourceRule('routes', { apiVersions: [version] })] }
      return boundByLabel(version, { matchConstraints, validations: [shown] })
    })
    const comparison = await Comparison.start(plane, documents, [ROUTE_DEFINITION])
    for (const version of versions) {
      const metadata = { name: 'web', namespace: 'default', labels: { case: version } }
      await comparison.compare({ object: { apiVersion: 'example.com/v1beta1', kind: 'Route', metadata, spec: {} } })
    }
    report(t, comparison)
    t.equal(comparison.counts.denied, 3)
  })

  const showingAll = boundByLabel('whole', {
    matchConstraints: { resourceRules: [resourceRule('*')] },
    validations: [
      showing(`[
        dyn(object.metadata.transformMap(k, v, !(k in ['creationTimestamp', 'managedFields']), v)),
        dyn(object.?status.orValue({}).transformMap(k, v, v != null && k != 'lastPhaseTransitionTime', v)),
        dyn(object.transformMap(k, v, !(k in ['metadata', 'status']), v))]`),
    ],
  })
  const labels = { case: 'whole' }

  await t.test('show a policy the same workload', { timeout }, async (t) => {
    await plane.createNamespace('default')
    const comparison = await Comparison.start(plane, showingAll)
    const workloads = fc.tuple(
      fc.constantFrom(...cases.WORKLOAD_KINDS),
      fc.constantFrom({ name: 'web' }, { generateName: 'web-' }),
      cases.writtenPodSpec,
    )
    for (const [kind, naming, podSpec] of fc.sample(workloads, { numRuns: 100, seed })) {
      await comparison.compare({ object: cases.workload(kind, { ...naming, labels }, podSpec) }, withoutRandomParts)
    }
    report(t, comparison)
  })

  for (const [title, state, objects] of [
    ['show a policy the same object of other kinds', [], OTHER_OBJECTS],
    ['take the same from other objects', DEFAULT_GIVERS, DEFAULT_TAKERS],
  ]) {
    await t.test(title, { timeout }, async (t) => {
      await plane.apply(...state)
      const comparison = await Comparison.start(plane, showingAll, state)
      for (const [apiVersion, kind, { metadata, ...fields }, namespace] of objects) {
        const object = { apiVersion, kind, metadata: { name: 'web', namespace, labels, ...metadata }, ...fields }
        await comparison.compare({ object }, withoutRandomParts)
      }
      report(t, comparison)
      t.equal(comparison.counts.denied, objects.length)
    })
  }
})
