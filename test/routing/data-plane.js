// Real proxies, backends that say who they are, and requests to them.
import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import http from 'node:http'
import https from 'node:https'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { issueServingCertificate } from '#dist/certificates/issue.js'
import { customResourceDefinition } from '../support/cluster-objects.js'
import { skipWithoutControlPlane } from '../support/control-plane.js'
import { startDaemon } from '../support/daemon.js'
import { eventually } from '../support/eventually.js'
import { locatePrograms } from '../support/programs.js'
import { kinds, object, service } from './objects.js'

// An EndpointSlice may not hold a loopback address.
const BACKEND_ADDRESS = '10.250.0.2'
const INSIDE = 'PORTCULLIS_TEST_OWN_NETWORK'
const UNSHARE = ['--map-root-user', '--net']

export const SEED = Number(process.env.PORTCULLIS_TEST_SEED ?? 1)

/** Runs the test file again in a network namespace of its own, where ports 80 and 443 are free and nothing can leave. */
export async function inOwnNetwork(t, fileUrl, body) {
  if (process.env[INSIDE] !== undefined) {
    execFileSync('ip', ['link', 'set', 'lo', 'up'])
    execFileSync('ip', ['address', 'add', `${BACKEND_ADDRESS}/32`, 'dev', 'lo'])
    return body(t)
  }
  const isBarred = spawnSync('unshare', [...UNSHARE, 'ip', 'link', 'set', 'lo', 'up']).status !== 0
  if (isBarred && process.env.CI === 'true')
    throw new Error('CI may not skip tests, and unshare or ip does not work here')
  const skip = skipWithoutControlPlane || locatePrograms(['traefik']).skip || (isBarred && 'needs unshare and ip')
  const command = [...UNSHARE, process.execPath, ...process.execArgv, fileURLToPath(fileUrl)]
  return t.spawn('unshare', command, { env: { ...process.env, [INSIDE]: '1' }, skip }, 'in a network of its own')
}

/** Answers with its name and the target that it was sent. Resolves with its port. */
export async function startEcho(t, name, address = BACKEND_ADDRESS) {
  const server = http.createServer((request, response) => response.end(`${name} ${request.url}`))
  await once(server.listen(0, address), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return server.address().port
}

/** A Service, and an EndpointSlice that leads to an echo server of the Service's name. */
export async function echoService(t, id, { ready = true } = {}) {
  const name = id.split('/')[1]
  const endpoints = [{ addresses: [BACKEND_ADDRESS], conditions: { ready, serving: ready } }]
  const slice = { addressType: 'IPv4', endpoints, ports: [{ name: 'http', port: await startEcho(t, name) }] }
  const labels = { 'kubernetes.io/service-name': name }
  return [service(id), object('discovery.k8s.io/v1', 'EndpointSlice', id, slice, { labels })]
}

export async function tlsSecret(id, names) {
  const { cert, key } = await issueServingCertificate({ names, now: Date.now(), lifetimeMs: 86_400_000 })
  return object('v1', 'Secret', id, { type: 'kubernetes.io/tls', stringData: { 'tls.crt': cert, 'tls.key': key } })
}

/** Definitions without schemas, so objects must be applied with their defaults. Traefik waits for all of these. */
export const installGatewayApi = (plane) =>
  install(
    plane,
    kinds.all().filter(({ group }) => group === 'gateway.networking.k8s.io'),
  )

export function installTraefikKinds(plane) {
  const names = [
    'IngressRoute',
    'IngressRouteTCP',
    'IngressRouteUDP',
    'Middleware',
    'MiddlewareTCP',
    'ServersTransport',
    'ServersTransportTCP',
    'TLSOption',
    'TLSStore',
    'TraefikService',
  ]
  const shared = { group: 'traefik.io', version: 'v1alpha1', namespaced: true }
  return install(
    plane,
    names.map((kind) => ({ ...shared, kind, plural: `${kind.toLowerCase()}s` })),
  )
}

async function install(plane, someKinds) {
  for (const kind of someKinds) {
    const definition = customResourceDefinition({ ...kind, otherVersions: [] })
    definition.metadata.annotations = { 'api-approved.kubernetes.io': 'unapproved, for tests' }
    definition.spec.versions[0].subresources = { status: {} }
    await plane.apply(definition)
    await eventually(
      `${kind.plural} are served`,
      async () => (await plane.request('GET', `/apis/${kind.group}/${kind.version}/${kind.plural}`)).ok,
    )
  }
}

/** `ports` are those of the entry points web and websecure. */
export async function startTraefik(t, plane, options, ports = { http: 80, https: 443 }) {
  const args = [
    '--global.checknewversion=false',
    '--global.sendanonymoususage=false',
    '--providers.providersthrottleduration=100ms',
    `--entrypoints.web.address=127.0.0.1:${ports.http}`,
    `--entrypoints.websecure.address=127.0.0.1:${ports.https}`,
    ...options,
  ]
  const daemon = await startDaemon(locatePrograms(['traefik']).paths.traefik, args, {
    logFile: join(plane.directory, `traefik-${ports.http}.log`),
    env: { KUBECONFIG: plane.kubeconfig },
    isReady: () => send('http://unknown.test/', { ports }),
  })
  t.teardown(daemon.stop)
}

/** They keep connections open, which spares a handshake for each request. */
export function lastingAgents(t) {
  const agents = { http: new http.Agent({ keepAlive: true }), https: new https.Agent({ keepAlive: true }) }
  t.teardown(() => Object.values(agents).forEach((agent) => agent.destroy()))
  return agents
}

/** Sends a URL's request to loopback. The answer is in the words of `brief`. */
export function send(url, { method = 'GET', headers, ports = { http: 80, https: 443 }, agents = {} } = {}) {
  const [, scheme, host, path] = /^(https?):\/\/([^/]+)(.*)$/.exec(url)
  const options = {
    host: '127.0.0.1',
    port: ports[scheme],
    servername: host,
    rejectUnauthorized: false,
    agent: agents[scheme] ?? false,
  }
  return new Promise((resolve, reject) => {
    const answer = async (response) => {
      const [body, { statusCode, headers }] = [await text(response), response]
      resolve(statusCode === 200 ? body : [statusCode, headers.location].filter(Boolean).join(' '))
    }
    const client = scheme === 'https' ? https : http
    client
      .request({ ...options, method, path, headers: { host, ...headers } }, answer)
      .on('error', reject)
      .end()
  })
}
