// From the last release to this one and back, under load and failing closed. run.js starts this inside the sandbox.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { parse } from 'yaml'
import { eventually } from '../support/eventually.js'
import { helmValues, RELEASE } from '../support/helm.js'
import { IMAGE_TAG, RELEASED_TAG } from './images.js'
import { startNode } from './node.js'
import { Release } from './release.js'
import * as samples from './samples.js'
import { stepsOn } from './steps.js'

const [directory] = process.argv.slice(2)
const released = (path) => join(directory, RELEASED_TAG, path)
const ownPolicies = ['--policies', released('test/chart/fixtures/policies')]

const plane = await startNode(directory, [])
const release = new Release(plane)
const { send, isPatched, step, withNoFailedCall } = stepsOn(plane, release)
await plane.createNamespace(RELEASE)
await plane.createNamespace(samples.NAMESPACE)
await plane.apply(samples.faultInKubeSystem)

async function requireBothDenials() {
  assert.match((await send(samples.controllerWithWrongUser)).body.message, /controller-user/)
  assert.match((await send(samples.quotaWithoutOwner)).body.message, /This quota has no owner/)
}

await step("installs the last release, with an author's policy from its own helm-values", async () => {
  const values = parse(
    execFileSync(process.execPath, [released('dist/cli/main.js'), 'helm-values', ...ownPolicies], { encoding: 'utf8' }),
  )
  await release.install({
    chart: released('charts/portcullis'),
    tag: RELEASED_TAG,
    values: { failurePolicy: 'Fail', ...values },
  })
  await eventually('the API server reaches it', isPatched)
  await requireBothDenials()
})
const certificates = await release.certificates()

await step('upgrades under load, keeping its values and its certificate, and adds the audit', async () => {
  const figures = await withNoFailedCall(() => release.upgrade({ image: { tag: IMAGE_TAG } }))
  await requireBothDenials()
  assert.deepEqual(await release.certificates(), certificates)
  await eventually('the fault has an Event', async () => /controller-user/.test(await release.auditEvents()))
  assert.match(await release.test(), /PASS host-network-dns.*PASS controller-user/s)
  return figures
})

await step("takes this version's helm-values under load", async () => {
  const figures = await withNoFailedCall(() => release.upgrade(parse(helmValues(...ownPolicies))))
  await requireBothDenials()
  return figures
})

await step('rolls back to the last release under load', async () => {
  const figures = await withNoFailedCall(() => release.rollBackTo(1))
  await requireBothDenials()
  return figures
})

process.exit(0)
