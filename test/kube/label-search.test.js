import fc from 'fast-check'
import t from 'tap'
import { LabelledItems, SelectingItems } from '#dist/kube/label-search.js'
import { nodeObstacle } from '#dist/kube/node-eligibility.js'
import { usableNodes } from '#dist/kube/placement.js'
import { matchesSelector } from '#dist/kube/selector.js'

const free = () => undefined
const key = fc.constantFrom('app', 'tier', 'constructor')
const value = fc.constantFrom('a', 'b', '')
const labels = fc.dictionary(key, value, { maxKeys: 3 })
const operator = fc.constantFrom('In', 'NotIn', 'Exists', 'DoesNotExist')
const matchExpressions = fc.array(fc.record({ key, operator, values: fc.array(value, { maxLength: 3 }) }), {
  maxLength: 2,
})
const selector = fc.option(fc.record({ matchLabels: labels, matchExpressions }, { requiredKeys: [] }))

const holds = (t, ...args) => t.doesNotThrow(() => fc.assert(fc.property(...args), { numRuns: 500 }))
const isSame = (a, b) => a.length === b.length && a.every((item, position) => item === b[position])

t.test('a search gives what trying every item would, in the same order', async (t) => {
  holds(t, fc.array(labels), fc.array(selector, { maxLength: 3 }), (items, selectors) =>
    isSame(
      new LabelledItems(items, (item) => item).selectedBy(selectors, free),
      items.filter((item) => selectors.some((each) => matchesSelector(each, item))),
    ),
  )
  holds(t, fc.array(selector), fc.array(labels, { minLength: 8 }), (items, labelSets) => {
    const search = new SelectingItems(items, (item) => item)
    const tried = (set) => items.filter((item) => matchesSelector(item, set))
    return labelSets.every((set) => isSame(search.selecting([set], free), tried(set)))
  })
})

t.test('so does the search for usable nodes', async (t) => {
  const affinity = fc.array(fc.record({ matchExpressions }), { maxLength: 2 }).map((nodeSelectorTerms) => ({
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
  }))
  const placement = fc.record(
    { nodeName: fc.constantFrom('n0', 'gone'), nodeSelector: labels, affinity },
    { requiredKeys: [] },
  )
  holds(t, fc.array(labels), fc.array(fc.record({ placement }), { maxLength: 3 }), (labelSets, workloads) => {
    const nodes = labelSets.map((set, n) => ({ metadata: { name: `n${n}`, labels: set } }))
    const tried = nodes.filter((node) => workloads.some((each) => nodeObstacle(each.placement, node) === ''))
    return isSame(usableNodes(workloads, nodes, free), tried)
  })
})

t.test('a label that every selector has does not make a search longer', async (t) => {
  const labelSets = Array.from({ length: 2000 }, (_, n) => ({ 'part-of': 'shop', app: `app${n}` }))
  let steps = 0
  const found = new SelectingItems(labelSets, (matchLabels) => ({ matchLabels })).selecting(
    labelSets,
    (more) => (steps += more),
  )
  t.equal(found.length, 2000)
  t.ok(steps < 20 * 2000)
})
