import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { createAuthority, issueCertificate, issueServingCertificate } from '#dist/certificates/issue.js'
import { attemptReload, FileChanges } from '#dist/webhook/reload.js'
import { eventually } from '../support/eventually.js'
import { KEY_POLICY_ARGS, reviewOfKeys } from '../support/key-policies.js'
import { startServer } from '../support/server.js'

const validity = { now: Date.now(), lifetimeMs: 3_600_000 }

const policy = (message, when = 'true') => `apiVersion: portcullis/v1
kind: Policy
metadata: { name: edited }
spec:
  summary: A policy that the test edits.
  kinds: [ConfigMap]
  rules:
    - name: always
      action: deny
      when: "${when}"
      message: "${message}"
`

async function answer(server) {
  const { status, warnings } = await server.review('/validate', reviewOfKeys({}))
  return status?.message ?? warnings?.join() ?? ''
}

const answers = (server, text) =>
  eventually(`the answer has ${text}`, async () => (await answer(server)).includes(text))

/** Makes an edit, and returns the errors that the server logs for it. */
async function badEdit(server, edit) {
  const earlier = new Set(server.logs)
  edit()
  return (await server.waitForLog((line) => line.msg.startsWith('reload failed') && !earlier.has(line))).errors.join()
}

t.test('a change counts once it has held still, and only once', async (t) => {
  const file = join(t.testdir({ file: 'old' }), 'file')
  const changes = new FileChanges(() => [file])
  t.equal(changes.hasSettledChange(), false)
  writeFileSync(file, 'half')
  t.equal(changes.hasSettledChange(), false)
  writeFileSync(file, 'half and half')
  t.same([changes.hasSettledChange(), changes.hasSettledChange(), changes.hasSettledChange()], [false, true, false])
})

t.test('what was read while a write began is neither used nor reported, and is read again', async (t) => {
  const file = join(t.testdir({ file: 'old' }), 'file')
  const changes = new FileChanges(() => [file])
  const events = []
  const telemetry = {
    log: { error: () => events.push('logged') },
    metrics: { countReload: (_, result) => events.push(result) },
  }
  const reload = (read) => {
    t.same([changes.hasSettledChange(), changes.hasSettledChange()], [false, true])
    return attemptReload('policies', telemetry, async () => void events.push(await changes.readUnchanged(read)))
  }

  writeFileSync(file, 'next')
  await reload(() => {
    writeFileSync(file, 'valid half')
    return readFileSync(file, 'utf8')
  })
  await reload(() => {
    writeFileSync(file, '"a broken half')
    return JSON.parse(readFileSync(file, 'utf8'))
  })
  t.same(events, [])
  writeFileSync(file, 'the whole of the edit')
  await reload(() => readFileSync(file, 'utf8'))
  t.same(events, ['the whole of the edit', 'success'])
})

t.test('policies and config reload, and a bad edit leaves the last good set', async (t) => {
  const root = t.testdir({ policies: { 'edited.yaml': policy('first') }, 'config.yaml': 'mode: enforce\n' })
  const [directory, file, config] = ['policies', 'policies/edited.yaml', 'config.yaml'].map((name) => join(root, name))
  const server = await startServer(t, { args: ['--no-bundled', '--policies', directory, '--config', config] })
  const lastReload = () => server.metric('portcullis_last_reload_successful', { source: 'policies' })
  t.equal(await lastReload(), 1)

  writeFileSync(file, policy('second'))
  await answers(server, 'second')
  t.match(await badEdit(server, () => writeFileSync(file, policy('third').slice(0, -4))), /edited\.yaml:\d+/)
  t.match(await badEdit(server, () => writeFileSync(file, '')), /edited\.yaml.*empty/)
  t.match(await badEdit(server, () => rmSync(directory, { recursive: true })), directory)
  t.match(await answer(server), 'second')
  t.equal(await lastReload(), 0)
  t.equal((await server.get('/readyz')).status, 200)

  mkdirSync(directory)
  writeFileSync(join(directory, 'renamed.yaml'), policy('third'))
  await answers(server, 'third')
  t.equal(await lastReload(), 1)

  writeFileSync(config, 'mode: dry-run\n')
  await answers(server, 'would be denied')
  t.match(await badEdit(server, () => writeFileSync(config, 'mode: dry-r')), /config\.yaml:1/)
  t.match(await badEdit(server, () => writeFileSync(config, '')), /config\.yaml.*empty/)
  t.match(await answer(server), 'would be denied', 'half a config file does not end dry-run')
  t.ok((await server.metric('portcullis_reloads_total', { source: 'policies', result: 'failure' })) >= 5)
})

t.test("the kubelet's symlink swap reloads, with a view of the kinds that the new policy reads", async (t) => {
  const root = t.testdir({
    'state.yaml': 'apiVersion: v1\nkind: Node\nmetadata: { name: one }\n',
    mount: {
      '..1': { 'edited.yaml': policy('first') },
      '..2': { 'edited.yaml': policy("${cluster.list('Node').size()} node") },
      '..data': t.fixture('symlink', '..1'),
      'edited.yaml': t.fixture('symlink', '..data/edited.yaml'),
    },
  })
  const mount = join(root, 'mount')
  const server = await startServer(t, {
    args: ['--no-bundled', '--policies', mount, '--state', join(root, 'state.yaml')],
  })
  t.match(await answer(server), 'first')
  symlinkSync('..2', join(mount, '..data_tmp'))
  renameSync(join(mount, '..data_tmp'), join(mount, '..data'))
  rmSync(join(mount, '..1'), { recursive: true })
  await t.resolves(answers(server, '1 node'))
})

t.test('the certificate reloads, and the last good pair outlives a bad one', async (t) => {
  const server = await startServer(t, { args: KEY_POLICY_ARGS })
  const { certFile, keyFile } = server.tls
  const connect = (ca) => server.review('/validate', reviewOfKeys({}), { agent: false, ca })
  const expiry = () => server.metric('portcullis_certificate_expiry_timestamp_seconds')
  const firstExpiry = await expiry()
  const next = await issueServingCertificate({ names: ['127.0.0.1'], ...validity })
  const expired = await issueServingCertificate({ names: ['127.0.0.1'], now: Date.now() - 120_000, lifetimeMs: 60_000 })
  const write = (cert, key = readFileSync(keyFile)) => {
    writeFileSync(certFile, cert)
    writeFileSync(keyFile, key)
  }

  t.match(await badEdit(server, () => write('')), 'tls.crt: holds no PEM certificate')
  t.match(await badEdit(server, () => write(next.cert.slice(0, 300))), 'certificate 1 is damaged')
  t.match(await badEdit(server, () => write(next.cert)), 'tls.key: not the key of the certificate')
  t.match(await badEdit(server, () => write(next.cert, next.key.slice(0, 90))), 'tls.key: not an unencrypted PEM')
  t.match(await badEdit(server, () => write(next.cert + next.ca.slice(0, 300), next.key)), 'certificate 2 is damaged')
  t.match(await badEdit(server, () => write(expired.cert, expired.key)), 'the certificate expired')
  await t.resolves(connect(server.ca))
  t.equal(await expiry(), firstExpiry)
  t.equal(await server.metric('portcullis_last_reload_successful', { source: 'certificate' }), 0)

  write(next.cert, next.key)
  await eventually('the new certificate is served', () => connect(next.ca))
  t.equal(await expiry(), Math.floor((validity.now + validity.lifetimeMs) / 1000))
})

t.test('with a client CA, only its callers get in, and it reloads too', async (t) => {
  const [first, second] = await Promise.all([createAuthority(validity), createAuthority(validity)])
  const file = join(t.testdir({ 'ca.crt': first.cert }), 'ca.crt')
  const server = await startServer(t, { args: [...KEY_POLICY_ARGS, '--client-ca', file] })
  const callAs = async (authority) => {
    const pair = authority && (await issueCertificate(authority, { names: ['caller'], usage: 'client', ...validity }))
    return server.review('/validate', reviewOfKeys({}), { agent: false, ca: server.ca, ...pair })
  }
  await t.resolves(callAs(first))
  await t.rejects(callAs(second))
  await t.rejects(callAs(undefined))
  t.match(await server.waitForLog(({ msg }) => msg.includes('handshake failed')), { reason: /UNABLE_TO_VERIFY/ })
  await eventually('both are counted', async () => (await server.metric('portcullis_tls_handshake_errors_total')) === 2)

  t.match(await badEdit(server, () => writeFileSync(file, '')), 'ca.crt: holds no PEM certificate')
  await t.resolves(callAs(first))
  writeFileSync(file, second.cert)
  await eventually('the new authority is trusted', () => callAs(second))
  await t.rejects(callAs(first))
})
