// A real etcd, kube-apiserver and kube-controller-manager on loopback, with RBAC on.
import { generateKeyPairSync, randomBytes, randomInt } from 'node:crypto'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { request as httpsRequest } from 'node:https'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { defineKind, KindRegistry } from '#dist/kube/kinds.js'
import { startDaemon } from './daemon.js'
import { eventually } from './eventually.js'
import { CONTROL_PLANE_PROGRAMS, KUBERNETES_MINOR, locatePrograms, MODELLED_MINOR } from './programs.js'
import { runProgram } from './run-program.js'

const LOOPBACK = '127.0.0.1'
const WORKLOAD_CONTROLLERS = 'serviceaccount,deployment,replicaset,daemonset,statefulset,job,garbagecollector,namespace'

const { paths, skip } = locatePrograms(CONTROL_PLANE_PROGRAMS)

/** For tap's `skip` option: false, or why no control plane can run here. */
export const skipWithoutControlPlane = skip

/** The same for a test of what Portcullis copies from one version of the API server. */
export const skipWithoutModelledVersion =
  skip || (KUBERNETES_MINOR !== MODELLED_MINOR && `needs Kubernetes 1.${MODELLED_MINOR}`)

/**
 * Stopped when the test `t` ends; without one, call `stop`. `controllerManager` is true for the controllers of
 * workloads, or 'all'. `address` is for use inside a private network namespace. `apiServerArgs` override the defaults.
 */
export async function startControlPlane(t, { controllerManager = false, address = LOOPBACK, apiServerArgs = [] } = {}) {
  const plane = new ControlPlane(address, apiServerArgs)
  t?.teardown(() => plane.stop())
  try {
    await plane.start(controllerManager)
  } catch (error) {
    await plane.stop()
    throw error
  }
  return plane
}

// Below the range that the kernel hands to outgoing connections, so a port stays free across a restart.
export async function freePort() {
  for (;;) {
    const port = randomInt(20_000, 32_000)
    const server = createServer()
    const isFree = await new Promise((resolve) => {
      server.once('error', () => resolve(false)).listen(port, LOOPBACK, () => server.close(() => resolve(true)))
    })
    if (isFree) return port
  }
}

// Other custom kinds are taken to be namespaced.
const kinds = new KindRegistry([
  defineKind({ group: 'gateway.networking.k8s.io', kind: 'GatewayClass', plural: 'gatewayclasses', namespaced: false }),
])

/** The URL path of an object's collection. */
export function collectionPath(object) {
  const { plural, namespaced } = kinds.of(object)
  const namespace = object.metadata?.namespace ?? 'default'
  const root = object.apiVersion.includes('/') ? 'apis' : 'api'
  return `/${root}/${object.apiVersion}${namespaced ? `/namespaces/${namespace}` : ''}/${plural}`
}

export function objectPath(object) {
  return `${collectionPath(object)}/${object.metadata.name}`
}

class ControlPlane {
  directory = mkdtempSync(join(tmpdir(), 'portcullis-plane-'))
  token = randomBytes(16).toString('hex')
  #daemons = new Map()
  #apiServerArgs
  #kubeconfigCount = 0

  constructor(address, apiServerArgs) {
    this.address = address
    this.#apiServerArgs = apiServerArgs
  }

  get ca() {
    return readFileSync(this.#file('apiserver.crt'), 'utf8')
  }

  async start(controllerManager) {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    writeFileSync(this.#file('accounts.key'), privateKey.export({ type: 'sec1', format: 'pem' }))
    writeFileSync(this.#file('tokens.csv'), `${this.token},admin,admin,system:masters\n`)
    await this.#startEtcd()
    this.port = await freePort()
    this.url = `https://${this.address}:${this.port}`
    await this.startApiServer()
    this.kubeconfig = this.writeKubeconfig()
    if (controllerManager) await this.#startControllerManager(controllerManager === 'all' ? '*' : WORKLOAD_CONTROLLERS)
  }

  async stop() {
    await Promise.all([...this.#daemons.values()].map((daemon) => daemon.stop()))
    rmSync(this.directory, { recursive: true, force: true })
  }

  async startApiServer() {
    const args = [
      `--etcd-servers=${this.etcdUrl}`,
      `--bind-address=${this.address}`,
      `--advertise-address=${this.address}`,
      `--secure-port=${this.port}`,
      // The `kubernetes` Endpoints may not hold a loopback address.
      `--endpoint-reconciler-type=${this.address === LOOPBACK ? 'none' : 'lease'}`,
      `--cert-dir=${this.directory}`,
      `--token-auth-file=${this.#file('tokens.csv')}`,
      '--authorization-mode=RBAC',
      '--allow-privileged',
      `--service-account-key-file=${this.#file('accounts.key')}`,
      `--service-account-signing-key-file=${this.#file('accounts.key')}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      '--service-cluster-ip-range=10.96.0.0/16',
      ...this.#apiServerArgs,
    ]
    await this.#run('kube-apiserver', args, async () => {
      return (await this.request('GET', '/readyz')).ok && (await this.request('GET', '/api/v1/namespaces/default')).ok
    })
  }

  /** As a crash would: connections are cut, and etcd keeps the data. */
  stopApiServer() {
    return this.#daemons.get('kube-apiserver').stop()
  }

  async restartApiServer() {
    await this.stopApiServer()
    await this.startApiServer()
  }

  /** Returns the file's path. `user` is a kubeconfig's user entry, such as `{ token }`. */
  writeKubeconfig({ user = { token: this.token }, server = this.url, namespace } = {}) {
    const file = this.#file(`kubeconfig-${this.#kubeconfigCount++}`)
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      clusters: [{ name: 'test', cluster: { server, 'certificate-authority': this.#file('apiserver.crt') } }],
      users: [{ name: 'test', user }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }],
    }
    writeFileSync(file, JSON.stringify(config), { mode: 0o600 })
    return file
  }

  /** Resolves with `{ ok, status, body, warnings }` whatever the status. */
  request(method, path, body, { token = this.token, contentType = 'application/json', headers } = {}) {
    const options = {
      method,
      ca: this.ca,
      headers: { authorization: `Bearer ${token}`, 'content-type': contentType, ...headers },
    }
    return new Promise((resolve, reject) => {
      httpsRequest(this.url + path, options, (response) => resolve(readResponse(response)))
        .on('error', reject)
        .end(body === undefined ? undefined : JSON.stringify(body))
    })
  }

  /** Creates an object, and resolves like `request`. */
  create(object, { dryRun = false, ...options } = {}) {
    return this.request('POST', collectionPath(object) + (dryRun ? '?dryRun=All' : ''), object, options)
  }

  get(object) {
    return this.request('GET', objectPath(object))
  }

  mergePatch(object, patch) {
    return this.request('PATCH', objectPath(object), patch, { contentType: 'application/merge-patch+json' })
  }

  delete(object) {
    return this.request('DELETE', objectPath(object))
  }

  /** For set-up: applies each object server-side, and throws if one is refused. */
  async apply(...objects) {
    for (const object of objects) {
      const { ok, body } = await this.request('PATCH', `${objectPath(object)}?fieldManager=test&force=true`, object, {
        contentType: 'application/apply-patch+yaml',
      })
      if (!ok) throw new Error(`${object.kind} ${object.metadata.name} was refused: ${body.message ?? body}`)
    }
  }

  /** With the ServiceAccount that its Pods need. */
  createNamespace(name) {
    return this.apply(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace: name } },
    )
  }

  /** A token of a ServiceAccount, which is created if need be. */
  async serviceAccountToken(namespace, name) {
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } }
    await this.apply(account)
    return (await this.request('POST', `${objectPath(account)}/token`, { spec: {} })).body.status.token
  }

  /** Resolves with `{ code, stdout, stderr }` whatever the exit code. */
  kubectl(args, options) {
    const allArgs = [`--kubeconfig=${this.kubeconfig}`, `--cache-dir=${this.#file('cache')}`, ...args]
    return runProgram(paths.kubectl, allArgs, options)
  }

  /**
   * Sends what `rules` match to `url`/mutate and `url`/validate. The API server takes a moment to notice, so this
   * resolves only when `isCalled`, which should make a request that shows it, gives true.
   */
  async registerWebhook({ url, caBundle, rules, isCalled, name = 'portcullis' }) {
    const configuration = (kind, stage) => ({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind,
      metadata: { name },
      webhooks: [
        {
          name: `${stage}.${name}.svc`,
          clientConfig: { url: `${url}/${stage}`, caBundle },
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          timeoutSeconds: 30,
          failurePolicy: 'Fail',
          rules,
        },
      ],
    })
    await this.apply(
      configuration('MutatingWebhookConfiguration', 'mutate'),
      configuration('ValidatingWebhookConfiguration', 'validate'),
    )
    await eventually('the API server calls the webhook', isCalled)
  }

  async #startEtcd() {
    this.etcdUrl = `http://127.0.0.1:${await freePort()}`
    const peerUrl = `http://127.0.0.1:${await freePort()}`
    const args = [
      `--data-dir=${this.#file('etcd')}`,
      `--listen-client-urls=${this.etcdUrl}`,
      `--advertise-client-urls=${this.etcdUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
    ]
    await this.#run('etcd', args, async () => (await fetch(`${this.etcdUrl}/health`)).ok)
  }

  async #startControllerManager(controllers) {
    const args = [
      `--kubeconfig=${this.kubeconfig}`,
      '--secure-port=0',
      '--leader-elect=false',
      // As in real clusters, each controller then acts as a user of its own.
      '--use-service-account-credentials',
      `--controllers=${controllers}`,
      `--service-account-private-key-file=${this.#file('accounts.key')}`,
      `--root-ca-file=${this.#file('apiserver.crt')}`,
      `--flex-volume-plugin-dir=${this.#file('flex')}`,
    ]
    const account = '/api/v1/namespaces/default/serviceaccounts/default'
    await this.#run('kube-controller-manager', args, async () => (await this.request('GET', account)).ok)
  }

  async #run(name, args, isReady) {
    this.#daemons.set(name, await startDaemon(paths[name], args, { logFile: this.#file(`${name}.log`), isReady }))
  }

  #file(name) {
    return join(this.directory, name)
  }
}

async function readResponse(response) {
  const body = await text(response)
  return {
    ok: response.statusCode < 300,
    status: response.statusCode,
    body: response.headers['content-type']?.startsWith('application/json') ? JSON.parse(body) : body,
    // `299 - "text"`, in UTF-8, which Node reads as Latin-1.
    warnings: (response.headersDistinct.warning ?? []).map((header) =>
      Buffer.from(header.slice('299 - "'.length, -1), 'latin1').toString().replace(/\\(.)/g, '$1'),
    ),
  }
}
