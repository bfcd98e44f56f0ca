import t from 'tap'
import { chartNeeds } from '#dist/chart/needs.js'
import { versionsOf } from '#dist/kube/kinds.js'
import { customResourceDefinition } from '../support/cluster-objects.js'
import { library, load, policy } from '../support/inline-policies.js'

const WIDGET = { group: 'example.com', kind: 'Widget', plural: 'widgets', namespaced: true }
const declaring = (versions) =>
  library({ kinds: { Widget: { group: 'example.com', plural: 'widgets', scope: 'Namespaced', ...versions } } })

/** The versions that are read, in order, and those that the chart's webhook rules name. */
function versionsWith(...documents) {
  const set = load([...documents, policy('p', { kinds: ['Widget'] }, { action: 'warn', when: true })])
  return {
    read: versionsOf(set.kinds.named('Widget')),
    sent: chartNeeds(set).validate.flatMap(({ apiVersions }) => apiVersions),
  }
}

t.test('a library declares one version or several', async (t) => {
  t.strictSame(versionsWith(declaring({})), { read: ['v1'], sent: ['v1'] })
  t.strictSame(versionsWith(declaring({ version: 'v2' })), { read: ['v2'], sent: ['v2'] })
  t.strictSame(versionsWith(declaring({ versions: ['v2', 'v1'] })), { read: ['v2', 'v1'], sent: ['v1', 'v2'] })
  t.strictSame(versionsWith(declaring({ version: 'v1', versions: ['v2', 'v1'] })).read, ['v1', 'v2'])
})

t.test('a CustomResourceDefinition gives its served versions, the stored one first', async (t) => {
  const definition = customResourceDefinition({ ...WIDGET, version: 'v2', otherVersions: ['v1', 'v1beta1'] })
  definition.spec.versions.reverse()
  definition.spec.versions[0].served = false
  t.strictSame(versionsWith(definition), { read: ['v2', 'v1'], sent: ['v1', 'v2'] })
  t.strictSame(versionsWith(declaring({ version: 'v3' }), definition).read, ['v3', 'v2', 'v1'], "after a library's")

  definition.spec.conversion = { strategy: 'Webhook' }
  t.strictSame(versionsWith(definition).sent, ['v2'], 'versions that differ are left to the API server to convert')
  t.strictSame(versionsWith(declaring({ version: 'v3' }), definition).sent, ['v1', 'v2', 'v3'])
})
