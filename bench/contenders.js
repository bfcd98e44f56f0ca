// The servers that are compared. Each is `{ pid, port, ca }`.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { fileURLToPath } from 'node:url'
import { eventually } from '../test/support/eventually.js'
import { IMAGE_NODE_ARGS } from '../test/support/heavy-reviews.js'
import { locatePrograms } from '../test/support/programs.js'
import { makeCertificate, startServer } from '../test/support/server.js'
import { startSyntheticApiServer } from './synthetic-api-server.js'

export const SMALL = { ingresses: 100, services: 100, deployments: 100 }
export const LARGE = { ingresses: 10_000, services: 10_000, deployments: 5000 }

export const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url))

export function programPath(name) {
  const { paths, skip } = locatePrograms([name])
  if (skip) throw new Error(`This section ${skip}`)
  return paths[name]
}

/** With the bundled policies, metrics, the decision log and the default reload interval. */
export async function startPortcullis(scope, kubeconfig, { nodeArgs = IMAGE_NODE_ARGS, args = [] } = {}) {
  const server = await startServer(scope, {
    args: ['--kubeconfig', kubeconfig, '--reload-seconds', '1', ...args],
    nodeArgs,
  })
  // The log is still written and read, but no longer kept.
  server.logReader.close()
  server.process.stdout.resume()
  const isSynced = async () =>
    (await server.get('/metrics')).body.match(/^portcullis_(cluster_kind_synced.* 0$|dependents_backlog [1-9])/m) ===
    null
  await eventually('the view is complete', isSynced, { timeoutMs: 900_000 })
  return Object.assign(server, { pid: server.process.pid })
}

export async function startPortcullisWith(scope, counts, options) {
  const api = await startSyntheticApiServer(scope, counts)
  return Object.assign(await startPortcullis(scope, api.kubeconfig, options), { api })
}

export function startBare(scope) {
  return startProgram(scope, process.execPath, (port, tls) => [
    pathOf('bare-server.js'),
    port,
    tls.certFile,
    tls.keyFile,
  ])
}

export function startOpa(scope) {
  return startProgram(scope, programPath('opa'), (port, tls) => [
    ...['run', '--server', '--skip-version-check', '--log-level=error', `--addr=127.0.0.1:${port}`],
    ...[`--tls-cert-file=${tls.certFile}`, `--tls-private-key-file=${tls.keyFile}`, pathOf('rego/opa')],
  ])
}

async function startProgram(scope, path, argsFor) {
  const tls = await makeCertificate(scope)
  const port = await freePort()
  const child = spawn(path, argsFor(port, tls), { stdio: 'ignore' })
  scope.teardown(() => child.kill('SIGKILL'))
  await eventually(`${path} listens`, async () => {
    const socket = connect(port, '127.0.0.1')
    await once(socket, 'connect')
    return socket.destroy()
  })
  return { pid: child.pid, port, ca: tls.ca }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}
