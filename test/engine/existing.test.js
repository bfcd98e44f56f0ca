import t from 'tap'
import { warningsOf } from '#dist/webhook/warnings.js'
import { load, policy, review } from '../support/inline-policies.js'

const frozen = (spec, rule) =>
  load(policy('frozen', { kinds: ['ConfigMap'], ...spec }, { action: 'deny', when: 'oldObject != null', ...rule }))
const configMap = (text, metadata) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'a', ...metadata },
  data: { text },
})
const edit = (set, metadata) => review(set, configMap('new', metadata), { oldObject: configMap('old', metadata) })

t.test('existing: judge denies what the old object has too, and a rule overrides its policy', async (t) => {
  t.match(edit(frozen({ existing: 'judge' })).findings, [{ outcome: 'denied' }])
  t.match(edit(frozen({}, { existing: 'judge' })).findings, [{ outcome: 'denied' }])
  t.match(edit(frozen({ existing: 'judge' }, { existing: 'spare' })).findings, [{ softened: 'existing' }])
})

t.test('it never keeps a finalizer from being removed', async (t) => {
  const verdict = edit(frozen({ existing: 'judge' }), { deletionTimestamp: '2030-01-01T00:00:00Z' })
  t.match(verdict.findings, [{ outcome: 'warned', softened: 'terminating' }])
})

t.test('the warning tells of the choice until the author has made it', async (t) => {
  t.match(warningsOf(edit(frozen()), 'validate'), [/already had this fault\. With "existing: judge"/])
  t.notMatch(warningsOf(edit(frozen({ existing: 'spare' })), 'validate')[0], 'existing: judge')
})
