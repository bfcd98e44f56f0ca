// The life of a release, from install to uninstall. run.js starts this inside the sandbox.
import assert from 'node:assert/strict'
import { X509Certificate } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { parse } from 'yaml'
import { issueServingCertificate } from '#dist/certificates/issue.js'
import { eventually } from '../support/eventually.js'
import { helmValues, RELEASE } from '../support/helm.js'
import { CertManager, tlsSecret } from './cert-manager.js'
import { callWithoutCertificate, prepareClientCertificate, SERVICE_HOST, validForADay } from './client-certificate.js'
import { ctr, startNode } from './node.js'
import { Release } from './release.js'
import * as samples from './samples.js'
import { secondsSince, stepsOn } from './steps.js'

const [directory, form] = process.argv.slice(2)
const isShort = form === 'short'
const CUSTOM_POLICIES = fileURLToPath(new URL('../chart/fixtures/policies', import.meta.url))

const clientCertificate = await prepareClientCertificate(directory)
const plane = await startNode(directory, clientCertificate.apiServerArgs)
const release = new Release(plane)
const { send, isPatched, step, withNoFailedCall } = stepsOn(plane, release)

/** Until the Secret has a certificate and an authority that are both new, and no other. */
async function rotation() {
  const before = await release.certificates()
  const isReplaced = async () => {
    const { current, authorities } = await release.certificates()
    return current.cert !== before.current.cert && !authorities.some((each) => before.authorities.includes(each))
  }
  await eventually('the certificate and its authority are replaced', isReplaced, { timeoutMs: 300_000 })
}

const restricted = { 'pod-security.kubernetes.io/enforce': 'restricted' }
await plane.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: RELEASE, labels: restricted } })
await plane.createNamespace(samples.NAMESPACE)
await plane.apply(samples.ingressClass, samples.faultInKubeSystem)
const objectsBefore = await eventually('the namespace has what Kubernetes puts in it', async () => {
  const objects = await release.objects()
  return objects.length === 3 && objects
})

await step('installs two ready replicas and the audit in a namespace that enforces the restricted level', async () => {
  await release.install()
  await eventually('the API server reaches them', isPatched)
  assert.equal((await release.pods()).length, 2)
})

await step('passes helm test', async () => {
  assert.match(await release.test(), /PASS host-network-dns: the Pod was patched.*PASS controller-user: .* was denied/s)
})

await step('audits kube-system, as an Event and on a page that only a forwarded port reaches', async () => {
  await eventually('the fault has an Event', async () => /controller-user/.test(await release.auditEvents()))
  assert.match(await release.auditReport(), /kube-system.*controller-user|controller-user.*kube-system/s)
  const [{ status }] = await release.pods('audit')
  assert.match(await (await fetch(`http://${status.podIP}:9090/metrics`)).text(), /^portcullis_audit_findings{/m)
  await assert.rejects(fetch(`http://${status.podIP}:8080/`), ({ cause }) => cause.code === 'ECONNREFUSED')
})

await step("patches a Pod's dnsPolicy, gives an Ingress its class and denies a controller's user", async () => {
  assert.ok(await isPatched())
  assert.equal((await send(samples.classlessIngress)).body.spec.ingressClassName, 'nginx')
  const denial = await send(samples.controllerWithWrongUser)
  assert.equal(denial.status, 403)
  assert.match(denial.body.message, /runAsUser.*controller-user/)
})

await step('goes to dry-run', async () => {
  await release.upgrade({ mode: 'dry-run' })
  const [pod, deployment] = [await send(samples.hostNetworkPod), await send(samples.controllerWithWrongUser)]
  assert.equal(pod.body.spec.dnsPolicy, 'ClusterFirst')
  assert.match(pod.warnings.join(), /host-network-dns/)
  assert.equal(deployment.status, 201)
  assert.match(deployment.warnings.join(), /controller-user/)
  if (!isShort) assert.match(await release.test(), /PASS controller-user: the Deployment was warned/)
})

await step('goes back, failing closed, and ships a policy with its own webhook rule and right', async () => {
  assert.equal((await send(samples.quotaWithoutOwner)).status, 201)
  await release.upgrade({ mode: 'enforce', failurePolicy: 'Fail', ...parse(helmValues('--policies', CUSTOM_POLICIES)) })
  assert.ok(await isPatched())
  assert.equal((await send(samples.controllerWithWrongUser)).status, 403)
  const { body, warnings } = await send(samples.quotaWithoutOwner)
  assert.match(body.message, /This quota has no owner/)
  assert.match(warnings.join(), /has no LimitRange/)
})

// In the short form, the rollout that shortens the lifetime is the only restart under load.
if (!isShort) {
  await step('restarts ten times under load', () =>
    withNoFailedCall(async () => {
      for (let count = 0; count < 10; count++) await release.restart()
    }),
  )
}

await step('rolls out a shorter lifetime and rotates its authority and certificate under load', () =>
  withNoFailedCall(async () => {
    await Promise.all([rotation(), release.upgrade({ tls: { selfManaged: { lifetimeSeconds: 60 } } })])
    if (isShort) return
    const expiry = Date.parse(new X509Certificate((await release.certificates()).current.cert).validTo)
    await rotation()
    await eventually('the replaced certificate has expired', () => Date.now() > expiry + 5000)
  }),
)

await step('recovers after every replica is killed', async () => {
  const containers = (await release.pods()).map(({ status }) => status.containerStatuses[0].containerID.split('//')[1])
  await Promise.all(containers.map((id) => ctr('tasks', 'kill', '--signal=SIGKILL', id)))
  const killed = performance.now()
  assert.match((await send(samples.hostNetworkPod)).body.message, /failed calling webhook "validate/)
  const inKubeSystem = { ...samples.hostNetworkPod, metadata: { name: 'agent', namespace: 'kube-system' } }
  assert.equal((await send(inKubeSystem)).status, 201)
  // With the Pods gone too, new ones must be admitted while nothing answers.
  await release.kubectl(
    'delete',
    'pods',
    '--selector=app.kubernetes.io/component=webhook',
    '--force',
    '--grace-period=0',
  )
  await eventually('it answers again', isPatched)
  const outage = secondsSince(killed)
  await release.rolledOut()
  return `answering after ${outage}`
})

async function changeCertificateSources() {
  await release.upgrade({ failurePolicy: 'Ignore' })
  const selfManagedRevision = await release.revision()
  const certManager = new CertManager(plane)
  const serving = await issueServingCertificate({ ...validForADay(), names: [SERVICE_HOST] })
  const existingSecret = tlsSecret('existing', serving, serving.ca)
  const clientCA = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'client-ca', namespace: RELEASE },
    data: { 'ca.crt': clientCertificate.ca },
  }

  await step("changes to an existing Secret, and answers only the API server's client certificate", async () => {
    await plane.apply(existingSecret, clientCA)
    const tls = { source: 'existing-secret', existingSecret: { name: 'existing', caBundle: serving.ca } }
    await release.upgrade({ tls, webhook: { clientCA: { configMap: 'client-ca' } } }, '--force-conflicts')
    await eventually('it patches', isPatched)
    assert.equal((await send(samples.controllerWithWrongUser)).status, 403)
    const address = await release.kubectl('get', 'service', RELEASE, '--output=jsonpath={.spec.clusterIP}')
    await assert.rejects(callWithoutCertificate(address, serving.ca), /certificate required|ECONNRESET|socket hang up/)
    assert.doesNotMatch(await release.kubectl('get', 'secrets'), /portcullis-tls/)
  })

  await step("changes to cert-manager's certificate, and passes helm test with one policy in dry-run", async () => {
    await certManager.install()
    const config = { policies: { 'controller-user': { mode: 'dry-run' } } }
    await release.startUpgrade({ tls: { source: 'cert-manager' }, config })
    await certManager.issueAuthority()
    await certManager.issueServing()
    await release.rolledOut()
    assert.match(await release.test(), /PASS host-network-dns: the Pod was patched.*PASS controller-user: .* warned/s)
  })

  await step('takes up a renewed certificate under load', async () => {
    await release.upgrade({ failurePolicy: 'Fail' })
    return withNoFailedCall(async () => release.serves(await certManager.issueServing()))
  })

  await step('rolls back to a certificate of its own, and fails closed again', async () => {
    await release.rollBackTo(selfManagedRevision)
    await eventually('it patches', isPatched)
    await release.upgrade({ failurePolicy: 'Fail' })
    assert.equal((await send(samples.controllerWithWrongUser)).status, 403)
    await Promise.all([plane.delete(existingSecret), plane.delete(clientCA), certManager.removeSecrets()])
  })
}

if (!isShort) {
  await changeCertificateSources()

  await step('is turned off by one command, which helm test notices', async () => {
    await release.kubectl('delete', 'mutatingwebhookconfiguration,validatingwebhookconfiguration', RELEASE)
    await eventually('nothing is denied', async () => (await send(samples.controllerWithWrongUser)).ok)
    await assert.rejects(release.test(), /FAIL \(should be patched\).*FAIL \(should be denied\)/s)
  })

  await step('is turned on again by an upgrade, here onto the host network', async () => {
    const labels = { 'pod-security.kubernetes.io/enforce': 'privileged' }
    await plane.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: RELEASE, labels } })
    // One node has the ports for one replica.
    await release.upgrade({ hostNetwork: true, replicaCount: 1, webhook: { port: 10260 } })
    await eventually('it answers again', isPatched)
  })
}

await step('has an audit that followed the upgrades, with the right to read all that it needs', async () => {
  await release.kubectl('rollout', 'status', `deployment/${RELEASE}-audit`, '--timeout=5m')
  const [{ status }] = await release.pods('audit')
  const metrics = await (await fetch(`http://${status.podIP}:9090/metrics`)).text()
  assert.match(metrics, /kind_synced{kind="ResourceQuota"} 1/)
  assert.doesNotMatch(metrics, /kind_synced{.*} 0|result="failure"} [1-9]/)
})

await step('uninstalls, leaving nothing behind', async () => {
  await release.helm(['uninstall', RELEASE])
  await eventually('the cluster is as it was', async () => {
    assert.deepEqual(await release.objects(), objectsBefore)
    return true
  })
  assert.equal((await send(samples.controllerWithWrongUser)).status, 201)
})

process.exit(0)
