import type { Server, ServerOptions } from 'node:https'
import { fastify, type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify'
import type { WatchedCluster } from '../audit/watched-cluster.js'
import { answerReview } from './answer-review.js'
import { BackPressure } from './back-pressure.js'
import { boundedText } from './bounded-json.js'
import { FairQueue, type Waiting } from './fair-queue.js'
import { reportHandshakeFailures } from './handshake-failures.js'
import { Refusal } from './refusal.js'
import type { Telemetry } from './telemetry.js'
import { STAGES } from './admission-review.js'

// The API server keeps an idle connection for 90 s and never retries a POST, so it has to be the one that closes.
// That holds for a connection it has opened and not used yet too, which Node counts against the request timeouts.
const IDLE_TIMEOUT_MS = 120_000

// The API server's own limit for a handshake.
const HANDSHAKE_TIMEOUT_MS = 10_000

// An API server has at most 600 requests in flight by default. At about 100 KB each, this many fit the memory limit.
const MAX_CONNECTIONS = 2048

// A review holds the object twice, with `<` escaped to six bytes: up to 27.6 MB from a real API server.
const MAX_BODY_MIB = 32

export interface Webhook {
  readonly app: FastifyInstance<Server>
  /** Whether no review is being received or waiting for its turn. */
  isIdle(): boolean
  /** From now on every answer closes its connection, which moves callers to other replicas. */
  shedConnections(): void
}

export function buildWebhook(inForce: () => WatchedCluster, telemetry: Telemetry, tls: ServerOptions): Webhook {
  const backPressure = new BackPressure()
  const ticker = setInterval(() => backPressure.refuseOverdue(), 1000).unref()
  const queue = new FairQueue()
  let shedding = false

  /** As a Kubernetes Status, whose message the API server passes on to the user. */
  function refuse(reply: FastifyReply, thrown: unknown): void {
    const { statusCode: code, message } = asRefusal(thrown)
    const err = code === 500 && !(thrown instanceof Refusal) ? thrown : undefined
    telemetry.metrics.countRejection(code)
    telemetry.log.warn({ code, reason: message, remoteAddress: reply.request.ip, err }, 'request rejected')
    // Fastify would hang up on a body that is too large, and its sender would see a reset in place of the reason.
    if (code === 413) reply.removeHeader('connection')
    void reply.code(code).send({ apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message })
  }

  const app = fastify({
    https: { ...tls, handshakeTimeout: HANDSHAKE_TIMEOUT_MS, headersTimeout: IDLE_TIMEOUT_MS },
    bodyLimit: MAX_BODY_MIB * 1024 * 1024,
    keepAliveTimeout: IDLE_TIMEOUT_MS,
    requestTimeout: IDLE_TIMEOUT_MS,
    return503OnClosing: false,
    // The API server appends ?timeout=10s, which nothing here reads.
    routerOptions: { querystringParser: () => ({}) },
    frameworkErrors: (error, _request, reply) => refuse(reply, error),
  })
  app.server.maxConnections = MAX_CONNECTIONS
  reportHandshakeFailures(app.server, telemetry)

  // A body stays bytes until its turn comes.
  app.removeAllContentTypeParsers()
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body, done) => done(null, body))
  app.addHook('onRequest', (_request, reply, done) => {
    backPressure.watch(reply)
    done()
  })
  app.addHook('onSend', (_request, reply, _payload, done) => {
    if (shedding) void reply.header('connection', 'close')
    done()
  })

  for (const stage of STAGES) {
    app.post<{ Body: Buffer | undefined }>(`/${stage}`, ({ body = Buffer.alloc(0), socket }, reply) => {
      const decoding = boundedText(body)
      const review: Waiting = {
        body,
        isWanted: () => !reply.sent && !socket.destroyed,
        work() {
          try {
            const step = decoding.next()
            if (step.done) void reply.send(answerReview(step.value, stage, inForce(), telemetry))
            else queue.add(review)
          } catch (thrown) {
            refuse(reply, thrown)
          }
        },
      }
      queue.add(review)
    })
  }

  app.setNotFoundHandler(({ url }, reply) => {
    const isRoute = STAGES.some((stage) => url.split('?')[0] === `/${stage}`)
    if (isRoute) {
      reply.raw.setHeader('allow', 'POST')
      refuse(reply, new Refusal(405, 'the method must be POST'))
    } else {
      refuse(reply, new Refusal(404, 'the path must be /mutate or /validate; probes are on the metrics port'))
    }
  })
  app.setErrorHandler((error, _request, reply) => refuse(reply, error))
  app.addHook('onClose', () => clearInterval(ticker))

  return {
    app,
    isIdle: () => backPressure.open.length === 0,
    shedConnections() {
      shedding = true
    },
  }
}

function asRefusal(thrown: unknown): Refusal {
  if (thrown instanceof Refusal) return thrown
  const { statusCode = 500, message } = thrown as FastifyError
  if (statusCode === 413) return new Refusal(413, `the body is larger than ${MAX_BODY_MIB} MiB`)
  if (statusCode === 415) return new Refusal(415, 'the Content-Type must be application/json')
  return statusCode < 500 ? new Refusal(statusCode, message) : new Refusal(500, 'internal error')
}
