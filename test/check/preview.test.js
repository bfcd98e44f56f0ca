// `check` with a cluster tells what applying the files would break.
import t from 'tap'
import { stringify } from 'yaml'
import { checkJson } from '../support/check.js'
import { controllerPod, ingress, ingressClass, service, workload } from '../support/cluster-objects.js'
import { times } from '../support/times.js'

const toYaml = (objects) => objects.map((object) => stringify(object)).join('---\n')
const site = (name) => ingress('shop', name, { className: 'nginx', backend: 'web' })
const STATE = [ingressClass('nginx'), workload('edge', 'controller', controllerPod(101)), service('shop', 'web')]

async function preview(t, files, stored) {
  const cwd = t.testdir({ 'new.yaml': toYaml(files), 'state.yaml': toYaml([...STATE, ...stored]) })
  const { code, findings } = await checkJson(['new.yaml', '--state', 'state.yaml'], { cwd })
  t.equal(code, 0)
  return findings.filter(({ policy }) => policy === 'ingress-backend')
}

t.test('every dependent is named, at the object that is to blame', async (t) => {
  const stored = times(200, (n) => site(`site-${n}`))
  const findings = await preview(t, [ingressClass('other'), service('shop', 'web', 81)], stored)
  t.equal(findings.length, 200)
  t.match(findings[0], {
    ...{ kind: 'Service', name: 'web', field: 'spec.ports[0]', file: 'new.yaml', outcome: 'warned' },
    message: /^This would break Ingress shop.site-0: /,
    breaks: { kind: 'Ingress', namespace: 'shop', name: 'site-0', field: /port.number$/ },
  })
})

t.test('a dependent that is among the files has the finding itself', async (t) => {
  const findings = await preview(t, [service('shop', 'web', 81), site('web')], [site('web')])
  t.same(
    findings.map(({ kind, breaks }) => [kind, breaks]),
    [['Ingress', undefined]],
  )
})

t.test('nothing is said of an object that the files leave in doubt', async (t) => {
  t.same(await preview(t, [service('shop', 'web', '${PORT}')], [site('web')]), [])
})
