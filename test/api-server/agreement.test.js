// `check`, `scan` and `serve` judge the same objects in the same cluster alike.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import jsonPatch from 'fast-json-patch'
import t from 'tap'
import { arbitraryCluster, NAMESPACES } from '../support/arbitrary-cluster.js'
import { objectPath, skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { reviewOf } from '../support/reviews.js'
import { runPortcullis } from '../support/run-portcullis.js'
import { startServer } from '../support/server.js'
import { untilInSync } from './guard.js'

const describe = ({ kind, namespace, name, policy, rule, outcome, field, message }) =>
  `${kind} ${namespace}/${name} ${policy}/${rule} ${outcome} ${field}: ${message}`

async function reported(args) {
  const { report } = await runPortcullis([...args, '-o', 'json'])
  const problems = [...report.errors, ...report.skipped, ...report.unread]
  if (problems.length > 0) throw new Error(`${args[0]}: ${JSON.stringify(problems)}`)
  // Admission never shows notes. The API server's own Service is in no file.
  return report.findings
    .filter(({ outcome, namespace }) => outcome !== 'noted' && namespace !== 'default')
    .map(describe)
    .sort()
}

/** As the API server would call it: /validate sees what /mutate made. */
async function served(webhook, objects) {
  let last
  for (const object of objects) {
    const { patch } = await webhook.review('/mutate', reviewOf(object))
    const operations = patch ? JSON.parse(Buffer.from(patch, 'base64')) : []
    last = await webhook.review(
      '/validate',
      reviewOf(jsonPatch.applyPatch(object, operations, true, false).newDocument),
    )
  }
  await webhook.waitForLog(({ uid }) => uid === last.uid)
  return webhook.logs
    .flatMap((line) => (line.findings ?? []).map((finding) => ({ ...line, ...finding })))
    .filter(({ breaks }) => breaks === undefined)
    .map(describe)
    .sort()
}

t.setTimeout(300_000)

t.test('the commands agree', { skip }, async (t) => {
  const plane = await startControlPlane(t, { apiServerArgs: ['--disable-admission-plugins=TaintNodesByCondition'] })
  for (const namespace of NAMESPACES) await plane.createNamespace(namespace)
  const live = ['--kubeconfig', plane.kubeconfig]
  const version = ['--kube-version', (await plane.request('GET', '/version')).body.gitVersion]

  for (const [index, objects] of fc.sample(arbitraryCluster, { seed: 6, numRuns: 2 }).entries()) {
    await t.test(`on cluster ${index + 1}`, async (t) => {
      const stored = []
      for (const object of objects) stored.push((await plane.create(object)).body)
      t.strictSame(
        stored.filter(({ kind }) => kind === 'Status'),
        [],
      )
      const manifests = join(t.testdir(), 'manifests.json')
      writeFileSync(manifests, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }))
      const surroundings = join(t.testdirName, 'surroundings.json')
      const { stdout } = await plane.kubectl([
        'get',
        'namespaces,serviceaccounts,clusterroles,clusterrolebindings',
        '-A',
        '-o',
        'json',
      ])
      writeFileSync(surroundings, stdout)

      const webhook = await startServer(t, { args: live })
      await untilInSync(webhook)
      const expected = await served(webhook, stored)
      t.ok(expected.length >= 5, `serve makes ${expected.length} findings`)
      t.strictSame(await reported(['scan', ...live]), expected, 'scan')
      t.strictSame(await reported(['check', manifests, ...live]), expected, 'check against the cluster')
      t.strictSame(await reported(['check', manifests, '--state', surroundings, ...version]), expected, 'check offline')
      await Promise.all(objects.map((object) => plane.request('DELETE', `${objectPath(object)}?gracePeriodSeconds=0`)))
    })
  }
})
