// Serves list and watch for generated objects. A real API server would take a quarter of an hour to be filled with the
// largest cluster; the server under test reads this one through the same code.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:https'
import { dirname, join } from 'node:path'
import { conventionalPlural } from '#dist/kube/kinds.js'
import { makeCertificate } from '../test/support/server.js'
import { deployment, httpRoute, infrastructure, ingress, service, times } from './objects.js'

/** `counts` has the number of `ingresses`, `httproutes`, `services` and `deployments`. */
export async function startSyntheticApiServer(scope, counts) {
  const makers = { ingresses: ingress, httproutes: httpRoute, services: service, deployments: deployment }
  const fixed = infrastructure()
  const watches = new Map()
  // Changes made between two watches, which a real server would replay.
  const missed = new Map()
  let revision = 1

  const stored = (object) => {
    const assigned = { uid: randomUUID(), resourceVersion: String(revision), creationTimestamp: '2025-01-01T00:00:00Z' }
    return { ...object, metadata: { ...object.metadata, ...assigned } }
  }

  function page(plural, from, limit) {
    const count = counts[plural] ?? 0
    const items = times(Math.min(limit, count - from), (n) => makers[plural](from + n))
    const isLast = from + limit >= count
    if (isLast) items.push(...fixed.filter(({ kind }) => conventionalPlural(kind) === plural))
    return {
      metadata: { resourceVersion: String(revision), continue: isLast ? '' : String(from + limit) },
      items: items.map(stored),
    }
  }

  function answer(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'https://localhost')
    const plural = pathname.split('/').at(-1)
    response.setHeader('content-type', 'application/json')
    if (pathname === '/version') return response.end('{"gitVersion":"v1.34.3"}')
    // An audit's writes are taken, and forgotten.
    if (request.method === 'POST') return request.pipe(response)
    if (!searchParams.has('watch')) {
      return response.end(
        JSON.stringify(page(plural, Number(searchParams.get('continue')), Number(searchParams.get('limit')))),
      )
    }
    response.flushHeaders()
    watches.set(plural, response)
    for (const line of missed.get(plural)?.splice(0) ?? []) response.write(line)
    setTimeout(() => response.end(), searchParams.get('timeoutSeconds') * 1000).unref()
  }

  const tls = await makeCertificate(scope)
  const server = createServer({ cert: tls.cert, key: tls.key, keepAliveTimeout: 0 }, answer).listen(0, '127.0.0.1')
  await once(server, 'listening')
  scope.teardown(() => server.close().closeAllConnections())

  const kubeconfig = join(dirname(tls.certFile), 'kubeconfig')
  const cluster = { server: `https://127.0.0.1:${server.address().port}`, 'certificate-authority-data': btoa(tls.ca) }
  const config = {
    'current-context': 'bench',
    clusters: [{ name: 'bench', cluster }],
    users: [{ name: 'bench', user: { token: 'unchecked' } }],
    contexts: [{ name: 'bench', context: { cluster: 'bench', user: 'bench' } }],
  }
  writeFileSync(kubeconfig, JSON.stringify(config))

  /** Tells the watcher of a change. Listings do not follow. */
  function emit(type, object) {
    revision++
    const plural = conventionalPlural(object.kind)
    const line = `${JSON.stringify({ type, object: stored(object) })}\n`
    if (watches.get(plural)?.writableEnded === false) watches.get(plural).write(line)
    else missed.set(plural, [...(missed.get(plural) ?? []), line])
  }
  return { kubeconfig, emit }
}
