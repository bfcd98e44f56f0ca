import { join } from 'node:path'
import t from 'tap'
import { checkPaths } from '#dist/cli/check-paths.js'
import { policySources } from '#dist/cli/policy-options.js'
import { loadPolicySet } from '#dist/policy/load.js'

const dir = t.testdir({
  'service.yaml': `
apiVersion: v1
kind: Service
metadata: { name: web }
spec: { selector: { app: web }, ports: [{ port: 80, targetPort: http }] }`,
  'ingress.yaml': `
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec: { ingressClassName: nginx, tls: [{ hosts: [a.example.org], secretName: web }], rules: [{ host: a.example.org }] }`,
  'deployment.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: web, ports: [{ name: www, containerPort: 8080 }] }] }`,
})
const [service, deployment] = ['service.yaml', 'deployment.yaml'].map((name) => join(dir, name))
const policies = loadPolicySet(policySources({ bundled: true }))

async function faultyKinds(paths, state) {
  const { objects } = await checkPaths(paths, policies, { namespace: 'shop', manifestChecks: true, state })
  return objects.flatMap(({ findings }) => findings.map(({ kind }) => kind))
}

t.strictSame(await faultyKinds([deployment], [service]), ['Deployment'], 'a Service of --state counts as stored')
t.strictSame(await faultyKinds([deployment, service], [service]), ['Service'], 'a checked one does not')

t.test('--without-secrets makes the Secrets of a state unknown', async (t) => {
  const missesSecret = async (withoutSecrets) => {
    const settings = { namespace: 'shop', manifestChecks: true, state: [service], withoutSecrets }
    const [{ findings }] = (await checkPaths([join(dir, 'ingress.yaml')], policies, settings)).objects
    return findings.some(({ policy }) => policy === 'tls-secret')
  }
  t.strictSame([await missesSecret(false), await missesSecret(true)], [true, false])
})
