// Starts the real `portcullis serve` and `portcullis audit` on free loopback ports.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { Agent, request } from 'node:https'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { issueServingCertificate } from '#dist/certificates/issue.js'
import { eventually } from './eventually.js'

export const EXECUTABLE = fileURLToPath(import.meta.resolve('#dist/cli/main.js'))

// Without these, a suite that runs in a pod would watch that pod's cluster.
export const ISOLATED_ENV = {
  ...process.env,
  KUBERNETES_SERVICE_HOST: undefined,
  KUBECONFIG: undefined,
  NODE_EXTRA_CA_CERTS: undefined,
}

/** A certificate for loopback and `hosts`, as text and as files that last until `t` ends. */
export async function makeCertificate(t, hosts = []) {
  const directory = mkdtempSync(join(tmpdir(), 'portcullis-tls-'))
  t.teardown(() => rmSync(directory, { recursive: true, force: true }))
  const names = ['localhost', '127.0.0.1', ...hosts]
  const issued = await issueServingCertificate({ names, now: Date.now(), lifetimeMs: 24 * 3600 * 1000 })
  const files = { certFile: join(directory, 'tls.crt'), keyFile: join(directory, 'tls.key') }
  writeFileSync(files.certFile, issued.cert)
  writeFileSync(files.keyFile, issued.key)
  return { ...issued, ...files }
}

/**
 * `t` needs only `teardown`. `args` follow the defaults, so they can override them. `tls: false` passes no certificate
 * (for --tls-secret); otherwise `tls` may be the result of `makeCertificate`. `ready: false` does not wait for /readyz.
 */
export async function startServer(t, options = {}) {
  const { args = [], hosts, ready = true, env = {}, nodeArgs = [], executable = EXECUTABLE } = options
  const tls = options.tls ?? (await makeCertificate(t, hosts))
  const defaults = ['--host', '127.0.0.1', '--port', '0', '--metrics-port', '0', '--drain-seconds', '0']
  const tlsArgs = tls ? ['--tls-cert', tls.certFile, '--tls-key', tls.keyFile] : []
  const command = [...nodeArgs, executable, 'serve', ...defaults, '--reload-seconds', '0.1', ...tlsArgs, ...args]
  const server = new RunningServer(spawn(process.execPath, command, { env: { ...ISOLATED_ENV, ...env } }), tls)
  t.teardown(() => server.stop())
  const { port, metricsPort } = await server.waitForLog(({ msg }) => msg === 'listening')
  Object.assign(server, { port, metricsPort, url: `https://127.0.0.1:${port}` })
  if (ready) await eventually('serve is ready', async () => (await server.get('/readyz')).status === 200)
  return server
}

/** Starts `portcullis audit`, whose page is then at the metrics port unless `args` say otherwise. */
export async function startAudit(t, args, { ready = true, nodeArgs = [] } = {}) {
  const command = [...nodeArgs, EXECUTABLE, 'audit', '--host', '127.0.0.1', '--metrics-port', '0', ...args]
  const audit = new RunningServer(spawn(process.execPath, command, { env: ISOLATED_ENV }), {})
  t.teardown(() => audit.stop())
  const { metricsPort, reportPort } = await audit.waitForLog(({ msg }) => msg === 'listening')
  if (ready) await audit.waitForLog(({ msg }) => msg === 'ready')
  return Object.assign(audit, { metricsPort, reportPort })
}

class RunningServer {
  /** Every line so far, parsed. */
  logs = []
  stderr = ''
  #ended = new AbortController()

  constructor(child, tls) {
    this.process = child
    this.tls = tls
    this.ca = tls.ca
    this.caBundle = tls.ca && Buffer.from(tls.ca).toString('base64')
    this.agent = new Agent({ keepAlive: true, ca: tls.ca })
    this.logReader = createInterface(child.stdout).on('line', (line) => this.logs.push(JSON.parse(line)))
    child.stderr.on('data', (chunk) => (this.stderr += chunk))
    child.on('close', (code) => this.#ended.abort(new Error(`serve exited with ${code}: ${this.stderr}`)))
    /** Resolves to the exit code. */
    this.exited = once(child, 'exit').then(([code]) => code)
  }

  async waitForLog(matches) {
    const find = () => this.logs.find(matches)
    return find() ?? eventually(`serve logs ${matches}`, find, { signal: this.#ended.signal })
  }

  /** Any request to the HTTPS port. `options` are those of `https.request`. */
  async send(path, body, options = {}) {
    const defaults = { method: 'POST', agent: this.agent, headers: { 'content-type': 'application/json' } }
    const response = await new Promise((resolve, reject) => {
      request(this.url + path, { ...defaults, ...options }, resolve)
        .on('error', reject)
        .end(body)
    })
    return { status: response.statusCode, headers: response.headers, body: await text(response) }
  }

  /** Posts an AdmissionReview, and returns the `response` of the answer. */
  async review(path, review, options) {
    const { status, body } = await this.send(path, JSON.stringify(review), options)
    if (status !== 200) throw new Error(`${path} answered ${status}: ${body}`)
    return JSON.parse(body).response
  }

  /** A request to the metrics port. */
  async get(path) {
    const response = await fetch(`http://127.0.0.1:${this.metricsPort}${path}`)
    return { status: response.status, body: await response.text() }
  }

  /** The sum of the series of that name that have these labels; undefined if there is none. */
  async metric(name, labels = {}) {
    const wanted = Object.entries(labels).map(([key, value]) => `${key}="${value}"`)
    const values = (await this.get('/metrics')).body
      .split('\n')
      .filter((line) => line.split(/[{ ]/)[0] === name && wanted.every((label) => line.split(/[{},]/).includes(label)))
      .map((line) => Number(line.split(' ').at(-1)))
    return values.length === 0 ? undefined : values.reduce((sum, value) => sum + value)
  }

  stop(signal = 'SIGTERM') {
    this.agent.destroy()
    this.process.kill(signal)
    return this.exited
  }
}
