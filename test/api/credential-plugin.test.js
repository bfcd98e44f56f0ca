// What a plugin is given, beside what kubectl gives the same plugin.
import { execFile } from 'node:child_process'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { readKubeconfig } from '#dist/api/kubeconfig.js'
import { pod } from '../support/cluster-objects.js'
import { skipWithoutControlPlane as skip, startControlPlane } from '../support/control-plane.js'
import { EXECUTABLE, ISOLATED_ENV } from '../support/server.js'

const V1 = 'client.authentication.k8s.io/v1'
const PLUGIN = `#!/bin/sh
echo 'Enter the code:' >&2
read -r code
printf '{"info": %s, "code": "%s", "arg": "%s"}' "$KUBERNETES_EXEC_INFO" "$code" "$1" > "$RECORD"
printf '%s' "$ANSWER"
exit "\${STATUS:-0}"
`
const directory = t.testdir({
  'pod.json': JSON.stringify(pod('default', 'web', { containers: [{ name: 'a', image: 'a' }] })),
})
const [plugin, record, kubeconfig, manifest] = ['plugin', 'record', 'config', 'pod.json'].map((name) =>
  join(directory, name),
)
writeFileSync(plugin, PLUGIN, { mode: 0o755 })

function configure(exec, { status, cluster = { server: 'https://127.0.0.1:1' }, user, STATUS = '0' }) {
  const ANSWER = JSON.stringify({ apiVersion: V1, kind: 'ExecCredential', status })
  const env = Object.entries({ RECORD: record, ANSWER, STATUS }).map(([name, value]) => ({ name, value }))
  const complete = { apiVersion: V1, command: plugin, args: ['one'], env, interactiveMode: 'IfAvailable', ...exec }
  const config = {
    'current-context': 'a',
    clusters: [{ name: 'a', cluster }],
    users: [{ name: 'a', user: { exec: complete, ...user } }],
    contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
  }
  writeFileSync(kubeconfig, JSON.stringify(config))
}

function run(program, args, input) {
  return new Promise((resolve) => {
    const child = execFile(program, args, { env: ISOLATED_ENV }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
    child.stdin.end(input)
  })
}

function takeRecord() {
  const given = JSON.parse(readFileSync(record, 'utf8'))
  rmSync(record)
  return given
}

t.test('against a real API server', { skip }, async (t) => {
  const plane = await startControlPlane(t)
  const cluster = {
    server: plane.url,
    'certificate-authority': join(plane.directory, 'apiserver.crt'),
    'tls-server-name': 'kubernetes',
    extensions: [{ name: 'client.authentication.k8s.io/exec', extension: { audience: 'shop' } }],
  }
  const working = { status: { token: plane.token }, cluster }
  const check = [EXECUTABLE, 'check', '--kubeconfig', kubeconfig]
  const checkPiped = () => run(process.execPath, [...check, '-'], readFileSync(manifest))

  for (const provideClusterInfo of [true, false]) {
    configure({ provideClusterInfo }, working)
    t.match(await plane.kubectl(['--kubeconfig', kubeconfig, 'get', '--raw=/api']), { code: 0 })
    const fromKubectl = takeRecord()
    t.match(await checkPiped(), { code: 0, stdout: /Checked 1 object/, stderr: /^Enter the code:/ })
    t.strictSame(takeRecord(), fromKubectl)
  }

  configure({ interactiveMode: 'Always' }, working)
  t.match(await checkPiped(), { code: 2, stderr: /standard input is not a terminal/ })

  // util-linux's `script` gives the command a terminal.
  await t.test('on a terminal', { skip: process.platform !== 'linux' }, async (t) => {
    const command = [process.execPath, ...check, manifest].map((word) => `'${word}'`).join(' ')
    for (const [interactiveMode, interactive, code] of [
      ['IfAvailable', true, '1234'],
      ['Never', false, ''],
    ]) {
      configure({ interactiveMode }, working)
      t.match(await run('script', ['-qec', command, '/dev/null'], '1234\n'), { code: 0, stdout: /Enter the code:/ })
      const given = takeRecord()
      t.strictSame([given.info.spec, given.code], [{ interactive }, code])
    }
  })
})

t.test("a plugin's answer is checked, and never quoted", async (t) => {
  const read = (exec, settings) => {
    configure({ interactiveMode: 'Never', ...exec }, settings)
    return readKubeconfig({ files: [kubeconfig], context: undefined })
  }
  const status = { token: 'hunter2' }
  for (const [exec, settings, reason] of [
    [{ apiVersion: `${V1}beta1` }, { status }, /asked for .*v1beta1, and answered in .*v1$/],
    [{}, { status: {} }, /neither a token nor a certificate/],
    [{}, { status: { clientKeyData: 'hunter2' } }, /only one of a certificate and its key/],
    [{}, { status, STATUS: '3' }, /ended with exit code 3/],
    [{ interactiveMode: 'Sometimes' }, { status }, /interactiveMode is Sometimes/],
    [{ command: './absent', installHint: 'Install it.' }, { status }, /absent was not found. Install it./],
  ]) {
    const { message } = await read(exec, settings).catch((thrown) => thrown)
    t.match(message, reason)
    t.notMatch(message, 'hunter2')
  }
  const certified = await read({}, { status: { clientCertificateData: 'c', clientKeyData: 'k' } })
  t.strictSame([certified.tls.cert, certified.tls.key, certified.headers], ['c', 'k', {}])
  t.has(await read({ command: './absent' }, { user: { token: 'own' } }), { headers: { Authorization: 'Bearer own' } })
})
