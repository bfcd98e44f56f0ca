import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer as createHttpServer } from 'node:http'
import { createServer } from 'node:https'
import { connect } from 'node:net'
import { join } from 'node:path'
import t from 'tap'
import { issueServingCertificate } from '#dist/certificates/issue.js'
import { ApiClient } from '#dist/api/api-client.js'
import { kubeconfigCredentials, podCredentials } from '#dist/api/credentials.js'
import { readKubeconfig } from '#dist/api/kubeconfig.js'
import { InputError } from '#dist/manifests/input-error.js'

const issue = () => issueServingCertificate({ names: ['127.0.0.1'], now: Date.now(), lifetimeMs: 3_600_000 })
const pair = await issue()

async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return server.address().port
}

const port = await listen(
  t,
  createServer({ ...pair, requestCert: true, rejectUnauthorized: false }, ({ headers, socket }, response) => {
    response.statusCode = headers.authorization === 'Bearer expired' ? 401 : 200
    response.end(
      JSON.stringify({ authorization: headers.authorization, hasCertificate: 'raw' in socket.getPeerCertificate() }),
    )
  }),
)
const server = `https://127.0.0.1:${port}`
const base64 = (text) => Buffer.from(text).toString('base64')

function kubeconfig(name, user, cluster) {
  return JSON.stringify({
    'current-context': name,
    clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(pair.ca), ...cluster } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  })
}

const read = (directory, names, context) =>
  readKubeconfig({ files: names.map((name) => join(directory, name)), context })
const clientOf = (directory) => ApiClient.open(() => read(directory, ['config']))
const whoAmI = (client) => client.call('GET', '/')

t.test('several files merge as for kubectl: the first to define a name wins', async (t) => {
  const directory = t.testdir({
    empty: '',
    a: kubeconfig('a', { token: '1' }),
    b: kubeconfig('b', { token: '2' }),
    again: kubeconfig('a', { token: '3' }),
  })
  const files = ['empty', 'a', 'b', 'again']
  t.has(await read(directory, files), { context: 'a', headers: { Authorization: 'Bearer 1' } })
  t.has(await read(directory, files, 'b'), { context: 'b', headers: { Authorization: 'Bearer 2' } })
  await t.rejects(read(directory, ['a', 'b'], 'c'), /there is no context c; --context takes a, b/)
})

t.test('a kubeconfig that names no cluster is an error that quotes none of its secrets', async (t) => {
  const directory = t.testdir({
    empty: '',
    text: 'hello',
    broken: 'users:\n- user: {token: hunter2\n',
    url: kubeconfig('a', {}, { server: 'example' }),
    plugin: kubeconfig('a', { exec: { command: './absent' } }),
  })
  for (const [name, reason] of Object.entries({
    empty: /no current context is set, and none is defined/,
    text: /not a mapping/,
    broken: /cannot be read as a kubeconfig/,
    absent: /no such file/,
    url: /not an https:\/\/ or http:\/\/ URL/,
    plugin: /no credentials for context a: .*absent/,
  })) {
    const error = await read(directory, [name]).catch((thrown) => thrown)
    t.type(error, InputError)
    t.match(error.message, reason)
    t.notMatch(error.message, 'hunter2')
  }
})

t.test('client certificates and credential plugins are found beside the kubeconfig', async (t) => {
  const certified = t.testdir({
    config: kubeconfig('a', { 'client-certificate': 'crt', 'client-key': 'key' }),
    crt: pair.cert,
    key: pair.key,
  })
  t.strictSame(await whoAmI(await clientOf(certified)), { hasCertificate: true })
  writeFileSync(join(certified, 'plugin'), `#!/bin/sh\necho '{"status": {"token": "minted"}}'`, { mode: 0o755 })
  writeFileSync(join(certified, 'config'), kubeconfig('a', { exec: { command: './plugin' } }))
  t.has(await whoAmI(await clientOf(certified)), { authorization: 'Bearer minted' })
})

t.test('a server that the authority did not sign is refused', async (t) => {
  const other = await issue()
  const directory = t.testdir({ config: kubeconfig('a', {}, { 'certificate-authority-data': base64(other.ca) }) })
  const client = await clientOf(directory)
  writeFileSync(join(directory, 'config'), kubeconfig('a', {}))
  await t.rejects(whoAmI(client), /certificate/)
  await t.resolves(whoAmI(client), 'and the authority is read again')
})

t.test('no credentials go over plain HTTP', async (t) => {
  const directory = t.testdir({ config: kubeconfig('a', { token: 't' }, { server: `http://127.0.0.1:${port}` }) })
  t.strictSame((await read(directory, ['config'])).headers, {})
})

t.test('proxy-url is used', async (t) => {
  const tunnels = []
  const proxy = createHttpServer().on('connect', ({ url }, socket) => {
    tunnels.push(url)
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(connect(port, '127.0.0.1')).pipe(socket)
  })
  const cluster = { 'proxy-url': `http://127.0.0.1:${await listen(t, proxy)}` }
  t.has(await whoAmI(await clientOf(t.testdir({ config: kubeconfig('a', { token: 't' }, cluster) }))), {
    authorization: 'Bearer t',
  })
  t.strictSame(tunnels, [`127.0.0.1:${port}`])
})

t.test('after a 401 the kubeconfig is read again, but the context stays', async (t) => {
  const directory = t.testdir({ first: '', second: kubeconfig('a', { token: 'expired' }) })
  const files = ['first', 'second'].map((name) => join(directory, name))
  const client = await ApiClient.open(kubeconfigCredentials({ files, context: undefined }))
  writeFileSync(files[0], kubeconfig('b', { token: 'elsewhere' }))
  writeFileSync(files[1], kubeconfig('a', { token: 'renewed' }))
  await t.rejects(whoAmI(client), { status: 401 })
  t.has(await whoAmI(client), { authorization: 'Bearer renewed' })
})

t.test("a pod's service account is used with its current token", async (t) => {
  const directory = t.testdir({ token: 'one', namespace: 'portcullis', 'ca.crt': pair.ca })
  const environment = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(port) }
  t.equal(podCredentials({}, directory), undefined)
  t.equal(podCredentials(environment, join(directory, 'absent')), undefined)
  const client = await ApiClient.open(podCredentials(environment, directory))
  t.equal(client.namespace, 'portcullis')
  t.has(await whoAmI(client), { authorization: 'Bearer one' })
  writeFileSync(join(directory, 'token'), 'two')
  t.has(await whoAmI(client), { authorization: 'Bearer two' })
  t.equal(
    (await podCredentials({ ...environment, KUBERNETES_SERVICE_HOST: '::1' }, directory)()).server,
    `https://[::1]:${port}`,
  )
})
