// Follows docs/guides/tutorial.md to the letter.
import { exec } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import t from 'tap'
import { startControlPlane } from '../support/control-plane.js'
import { CHART } from '../support/helm.js'
import { folderWith } from '../support/inline-policies.js'
import { CONTROL_PLANE_PROGRAMS, locatePrograms } from '../support/programs.js'
import { EXECUTABLE, ISOLATED_ENV, startServer } from '../support/server.js'

const { paths, skip } = locatePrograms([...CONTROL_PLANE_PROGRAMS, 'helm'])
const tutorial = readFileSync(new URL('../../docs/guides/tutorial.md', import.meta.url), 'utf8')

const STEP = /Save this as `(?<file>[^`]+)`.*\n\n```yaml\n(?<content>[^]*?)```|```console\n(?<session>[^]*?)```/g

/** No kubelet runs the chart's pods here, so a local server stands in for them, under the rules that Helm installed. */
async function standInForPods(t, plane, cwd) {
  const server = await startServer(t, { args: ['--policies', join(cwd, 'my-policies')] })
  const { body } = await plane.request('GET', '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations')
  const probe = {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: 'a' },
    spec: { rules: [{ host: 'a.io' }] },
  }
  await plane.registerWebhook({
    name: 'stand-in',
    url: server.url,
    caBundle: server.caBundle,
    rules: body.items[0].webhooks[0].rules,
    isCalled: async () => (await plane.create(probe, { dryRun: true })).status === 403,
  })
}

t.test('every command of the tutorial prints what it shows', { skip }, async (t) => {
  // With this, a Service without endpoints fails at once, and its cluster IP is never dialled.
  const plane = await startControlPlane(t, { apiServerArgs: ['--enable-aggregator-routing=true'] })
  const cwd = folderWith({})
  const bin = folderWith({})
  symlinkSync(dirname(CHART), join(cwd, 'charts'))
  for (const name of ['helm', 'kubectl']) symlinkSync(paths[name], join(bin, name))
  writeFileSync(join(bin, 'portcullis'), `#!/bin/sh\nexec "${process.execPath}" "${EXECUTABLE}" "$@"\n`, {
    mode: 0o755,
  })
  const env = { ...ISOLATED_ENV, PATH: bin + delimiter + process.env.PATH, KUBECONFIG: plane.kubeconfig, HOME: bin }
  const run = (command) => new Promise((resolve) => exec(command, { cwd, env }, (_, out, err) => resolve(out + err)))

  for (const { groups } of tutorial.matchAll(STEP)) {
    if (groups.file !== undefined) {
      mkdirSync(dirname(join(cwd, groups.file)), { recursive: true })
      writeFileSync(join(cwd, groups.file), groups.content)
      continue
    }
    for (const exchange of groups.session.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = exchange.trimEnd().split('\n')
      if (command.startsWith('kubectl')) await standInForPods(t, plane, cwd)
      const output = await run(command)
      const missing = shown.filter((line) => line.trim() !== '...' && !output.split('\n').includes(line))
      t.same(shown.length === 0 ? output : missing, shown.length === 0 ? '' : [], command, { output })
    }
  }
})
