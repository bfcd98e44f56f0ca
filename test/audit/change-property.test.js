// What a change is warned of equals what a scan finds after it and not before.
import { isDeepStrictEqual } from 'node:util'
import fc from 'fast-check'
import t from 'tap'
import { previewChanges } from '#dist/audit/change-preview.js'
import { scanState } from '#dist/audit/scan.js'
import { offlineView } from '#dist/cluster/offline-view.js'
import { withDefaults } from '#dist/kube/defaults.js'
import { arbitraryCluster, identityOf } from '../support/arbitrary-cluster.js'
import { watching } from '../support/changes.js'
import { library, load, policy } from '../support/inline-policies.js'

const AUTHORS = [
  library({ indexes: { ports: { kinds: ['Service'], keys: 'string(object.spec.ports[0].port)', value: 'true' } } }),
  policy(
    'own',
    {},
    { kinds: ['Service'], action: 'deny', when: "cluster.list('Ingress', request.namespace).size() > 2" },
    { kinds: ['Ingress'], action: 'warn', when: "!cluster.get('Node', request.name).hasValue()" },
    { kinds: ['Node'], action: 'note', when: "cluster.find('ports', '81').size() % 2 == 1" },
  ),
]
const policies = load(AUTHORS, { bundled: true })
const rules = new Map(policies.policies.flatMap((one) => one.rules).map((one) => [`${one.policy}/${one.name}`, one]))

const prepare = (object) => withDefaults(object, policies.kinds.of(object), 'default')
const labelOf = ({ kind, namespace, name }) => `${kind} ${namespace}/${name}`
const faultOf = (subject, { policy, rule }) => `${policy}/${rule} at ${labelOf(subject)} ${subject.field}`

function scan(state) {
  const { objects } = scanState(state, policies, { namespaces: [], version: '1.32', unguardedNamespaces: [], now: 0 })
  return objects.flatMap(({ findings }) => findings)
}

function newFindings(before, after) {
  const old = scan(before).map((finding) => faultOf(finding, finding))
  return scan(after).filter((finding) => {
    const at = old.indexOf(faultOf(finding, finding))
    return at < 0 || void old.splice(at, 1)
  })
}

/** The changed object's own finding stands for the same fault seen from its neighbour. */
function isToldBy(own, { policy, rule }) {
  const names = (a, b) => rules.get(a).mirroredBy?.some((one) => `${one.policy}/${one.name}` === b)
  const id = `${policy}/${rule}`
  return own
    .map((one) => `${one.policy}/${one.rule}`)
    .some((other) => other === id || names(id, other) || names(other, id))
}

const warnedOf = (findings) => findings.flatMap((one) => (one.breaks ? faultOf(one.breaks, one) : [])).sort()

/** A create, update, scale or deletion, from a drawn object and a few numbers. */
function changeIn(state, drawn, { pick, operation, replicas }) {
  const scalable = state.filter(({ kind }) => kind === 'Deployment')
  if (operation === 'scale' && scalable.length > 0) {
    const old = scalable[pick % scalable.length]
    return { old, changed: { ...old, spec: { ...old.spec, replicas } }, replicas }
  }
  if (operation === 'delete' && state.length > 0) return { old: state[pick % state.length], changed: null }
  return { old: state.find((one) => identityOf(one) === identityOf(drawn)) ?? null, changed: drawn }
}

const step = fc.record({
  pick: fc.nat(100),
  operation: fc.constantFrom('apply', 'apply', 'delete', 'scale'),
  replicas: fc.constantFrom(0, 1, 5),
})
const steps = fc.array(step, { minLength: 10, maxLength: 10 })

t.test('through a run of changes to one cluster', async (t) => {
  const seen = { rules: new Set(), warnings: 0 }
  const property = fc.property(arbitraryCluster, arbitraryCluster, steps, (initial, drawn, run) => {
    let state = initial
    const cluster = watching(policies, state)
    for (const [turn, choice] of run.entries()) {
      const { old, changed, replicas } = changeIn(state, drawn[turn], choice)
      const next = [...state.filter((one) => one !== old), ...(changed ? [changed] : [])]
      const { kind, metadata } = changed ?? old
      const { findings } = replicas === undefined ? cluster.review(old, changed) : cluster.scale(old, replicas)
      if (findings.some(({ outcome }) => outcome === 'denied')) continue

      const isItself = (one) => labelOf(one) === labelOf({ kind, namespace: '', ...metadata })
      const own = findings.filter((one) => one.breaks === undefined || isItself(one.breaks))
      const isComingOrGoing = kind === 'Pod' && !(old && changed)
      const expected = (isComingOrGoing ? [] : newFindings(state, next))
        .filter((one) => (isItself(one) ? replicas !== undefined : !isToldBy(own, one)))
        .map((one) => faultOf(one, one))
      if (!isDeepStrictEqual(warnedOf(findings), expected.sort()))
        t.same(warnedOf(findings), expected, { old, changed })
      seen.warnings += expected.length
      for (const fault of expected) seen.rules.add(fault.split(' ')[0])
      cluster.apply(old, changed)
      state = next
    }
  })
  fc.assert(property, { seed: 12, numRuns: 40 })
  t.ok(seen.warnings > 100 && seen.rules.size >= 15, `${seen.warnings} gains, of ${seen.rules.size} rules`)
})

t.test('and for several objects that are checked together', async (t) => {
  let count = 0
  const property = fc.property(arbitraryCluster, arbitraryCluster, (initial, drawn) => {
    const files = drawn
      .filter(({ kind }) => kind !== 'Pod')
      .slice(0, 5)
      .map(prepare)
    const stored = initial.map(prepare)
    const untouched = stored.filter((one) => !files.some((file) => identityOf(file) === identityOf(one)))
    const next = [...untouched, ...files]
    const view = offlineView(policies.needs, policies.kinds, next, { complete: true, version: '1.32' })
    const applied = files.map((object) => ({ kind: policies.kinds.of(object), object, findings: [], isInDoubt: false }))
    const previewed = warnedOf([...previewChanges(applied, stored, policies, view, 0).values()].flat())

    const others = untouched.map(({ kind, metadata }) => labelOf({ kind, namespace: '', ...metadata }))
    const expected = newFindings(stored, next)
      .filter((one) => others.includes(labelOf(one)))
      .map((one) => faultOf(one, one))
    if (!isDeepStrictEqual(previewed, expected.sort())) t.same(previewed, expected)
    count += expected.length
  })
  fc.assert(property, { seed: 12, numRuns: 60 })
  t.ok(count > 100, `${count} gains`)
})
