// Whatever has a finding, fails a rule or changes the cluster view must be a call, and no condition may fail.
import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import { parse } from 'yaml'
import { changeResourceRules, mayBreak } from '#dist/audit/change-scope.js'
import { chartNeeds } from '#dist/chart/needs.js'
import { offlineView } from '#dist/cluster/offline-view.js'
import { trim } from '#dist/cluster/trim.js'
import { evaluate } from '#dist/engine/evaluate.js'
import { kindOf } from '#dist/engine/rule-selection.js'
import { readAdmissionReview } from '#dist/webhook/admission-review.js'
import { registerWebhooks, webhooksOf } from '../../support/chart-registration.js'
import { objectPath } from '../../support/control-plane.js'
import { helmValues, render } from '../../support/helm.js'
import { folderWith, library, load, policy } from '../../support/inline-policies.js'
import { authorsPolicy, SHARED, story, WIDGET_DEFINITION } from './arbitrary.js'

const seed = Number(process.env.PORTCULLIS_TEST_SEED ?? 1)
const [POLICIES, STORIES] = [70, 90]

const EVERYTHING = [{ apiGroups: ['*'], apiVersions: ['*'], resources: ['*/*'], operations: ['*'] }]
const NODE = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'worker', labels: { team: 'a' } }, spec: {} }
const TUNING = { policies: { own: { params: { team: 'b', isStrict: true, words: ['b'] } } }, tables: { teams: ['c'] } }

const OWN = [
  WIDGET_DEFINITION,
  library({
    indexes: {
      noted: { kinds: ['Widget'], when: "'example.com/note' in object.metadata.?annotations.orValue({})", value: '1' },
      tiers: { kinds: ['Service'], keys: "object.metadata.?labels.tier.orValue('')", value: 'object.spec.ports' },
    },
  }),
  policy(
    'reader',
    { kinds: ['Ingress'] },
    { action: 'warn', when: "cluster.find('noted') + dyn(cluster.find('tiers', 'a')) == []" },
  ),
  policy(
    'frozen',
    { kinds: ['ConfigMap', 'Node', 'Service'], operations: ['UPDATE', 'DELETE'] },
    { action: 'deny', when: "object.metadata.?labels.team.orValue('') == 'a'" },
  ),
  policy('mode', { kinds: ['ConfigMap'] }, { action: 'warn', when: "object.?data.mode.orValue('') == 'b'" }),
  policy(
    'patch',
    { kinds: ['Pod'] },
    { action: 'mutate', when: 'has(podSpec.nodeSelector)', field: 'podSpec.hostPID', value: true },
  ),
  policy('patched', { kinds: ['Deployment'] }, { action: 'deny', when: 'podSpec.?hostPID.orValue(false)' }),
]

/** Each has a policy `set`, and the `mutating` and `validating` webhooks for it. */
async function installations() {
  const folder = folderWith(Object.fromEntries(OWN.map((document, position) => [`${position}.yaml`, document])))
  const config = { policies: { 'host-network-dns': { params: { nodeDnsPriorityClasses: [] } } } }
  const own = parse(helmValues('--no-bundled', '--policies', folder))
  const charts = [
    [load([], { bundled: true }), {}],
    [load([], { bundled: true, config }), { config, failurePolicy: 'Fail' }],
    [load(OWN), { ...own, failurePolicy: 'Fail', config: { dryRunNamespaces: ['default'] } }],
  ].map(async ([set, values], position) => {
    const [mutating, validating] = webhooksOf(await render(values))
    return { set, mutating, validating, label: `chart ${position}` }
  })
  const generated = fc.sample(authorsPolicy, { seed, numRuns: POLICIES }).map((document, position) => {
    const documents = [document, SHARED, WIDGET_DEFINITION]
    // Every third is run with other settings than its conditions were derived with.
    const isTuned = position % 3 === 0
    const { mutate, mutateIf, validate, lenient, changes, validateIf } = chartNeeds(load(documents))
    const webhooks = (rules, conditions) => [{ rules, matchConditions: conditions.map((one) => written(one, isTuned)) }]
    return {
      set: load(documents, { config: isTuned ? TUNING : undefined }),
      mutating: mutate.length === 0 ? [] : webhooks(mutate, mutateIf),
      validating: webhooks([...validate, ...lenient, ...changes], validateIf),
      label: JSON.stringify(document.spec),
    }
  })
  return [...(await Promise.all(charts)), ...generated]
}

/** As the chart writes it. Rendering the chart for every policy would take too long. */
function written({ name, resources, operations, expression, anySettings = expression }, isTuned) {
  const isMeant = `request.operation in ${JSON.stringify(operations)} && request.resource.resource in ${JSON.stringify(resources)}`
  return { name, expression: `!(${isMeant}) || ${isTuned ? anySettings : expression}` }
}

function changesView(request, set) {
  const { operation, resource, subResource, object, oldObject } = request
  const path = [resource.resource, subResource].filter(Boolean).join('/')
  const kind = subResource ? set.kinds.all().find(({ plural }) => plural === resource.resource) : kindOf(request, set)
  const isWatched = changeResourceRules(set).some(
    (rule) => rule.resources.includes(path) && rule.operations.includes(operation),
  )
  if (!isWatched || !mayBreak(request, kind)) return false
  if (kind.id === 'ConfigMap' && !request.name.includes('ingress')) return false
  if (subResource) return object.spec.replicas !== oldObject.spec.replicas
  if (set.needs.wholeKinds.some(({ id }) => id === kind.id)) return true
  const indexes = set.needs.indexes.filter(({ kinds }) => kinds.some(({ id }) => id === kind.id))
  const entries = (one) => indexes.map((index) => (one ? index.entryFor(kind, trim(kind, one)) : undefined))
  return !isDeepStrictEqual(entries(object), entries(oldObject))
}

function* requestsOf({ object, other, edits, name, namespace }, position) {
  const isNamespaced = !['Node', 'Namespace'].includes(object.kind)
  const identity = { name: `${name}-${position}`, ...(isNamespaced && { namespace }) }
  const path = objectPath({ ...object, metadata: identity })
  yield ['POST', path.slice(0, path.lastIndexOf('/')), { ...object, metadata: { ...object.metadata, ...identity } }]
  const set = (place, value) => ({ op: 'add', path: place, value: value ?? {} })
  const body = object.kind === 'ConfigMap' ? 'data' : 'spec'
  const patch = edits.flatMap((part) => {
    if (part !== 'body') return set(`/metadata/${part}`, other.metadata[part])
    return ['Pod', 'Namespace'].includes(object.kind) ? [] : set(`/${body}`, other[body])
  })
  yield ['PATCH', `${path}?dryRun=All`, patch]
  if (object.kind === 'Deployment')
    yield ['PATCH', `${path}/scale?dryRun=All`, [set('/spec/replicas', other.spec.replicas)]]
  yield ['DELETE', `${path}?dryRun=All`]
}

export async function loseNothing(t, plane, recorder) {
  await plane.apply(WIDGET_DEFINITION)
  const all = await installations()
  // Failing closed, a condition that fails refuses the request.
  const recorded = (name, stage) => (webhook, position) => ({
    ...webhook,
    name: `${stage}-${position}.${name}.portcullis.test`,
    clientConfig: { url: `${recorder.url}/${stage}/${name}`, caBundle: recorder.caBundle },
    ...{ admissionReviewVersions: ['v1'], sideEffects: 'None', failurePolicy: 'Fail', timeoutSeconds: 30 },
  })
  const webhooksFor = (key, stage) => [
    recorded('spy', stage)({ rules: EVERYTHING }, 0),
    ...all.flatMap((one, position) => one[key].map(recorded(position, stage))),
  ]
  await registerWebhooks(plane, {
    mutating: webhooksFor('mutating', 'mutate'),
    validating: webhooksFor('validating', 'validate'),
  })
  for (const one of all) one.view = offlineView(one.set.needs, one.set.kinds, [NODE], { complete: true })

  const faults = []
  const count = { needed: 0, spared: 0 }
  for (const [position, told] of fc.sample(story, { seed, numRuns: STORIES }).entries()) {
    const headers = {
      'impersonate-user': told.user,
      'impersonate-group': ['system:masters', ...(told.user === 'dev' ? ['developers'] : [])],
    }
    for (const [method, path, body] of requestsOf(told, position)) {
      recorder.calls = []
      const contentType = method === 'PATCH' ? 'application/json-patch+json' : undefined
      const answer = await plane.request(method, path, body, { headers, contentType })
      if (/expression|webhook/.test(answer.body.message)) faults.push(answer.body.message.slice(0, 1000))
      const calls = recorder.calls.filter(({ review }) => review.request.userInfo.username === told.user)
      for (const stage of ['mutate', 'validate']) {
        const spied = calls.find((call) => call.path === `/${stage}/spy`)
        if (spied === undefined) continue
        const request = readAdmissionReview(spied.review)
        all.forEach(({ set, view, label }, name) => {
          const made = calls.filter((call) => call.path === `/${stage}/${name}`).length
          const { findings, errors } = evaluate(request, set, view, { stage, now: 0 })
          const isNeeded = findings.length + errors.length > 0 || (stage === 'validate' && changesView(request, set))
          if (isNeeded) count.needed++
          else if (
            made === 0 &&
            stage === 'validate' &&
            set.selectionFor({ ...request, kind: kindOf(request, set) }).rules.length > 0
          )
            count.spared++
          if (made > 1 || (isNeeded && made === 0))
            faults.push(`${made} calls to ${stage} for ${method} ${path}: ${label}`)
        })
      }
    }
  }
  t.strictSame(faults.slice(0, 5), [], `with seed ${seed}`)
  t.ok(count.needed > 500 && count.spared > 300, `${all.length} sets, ${JSON.stringify(count)}`)
}
