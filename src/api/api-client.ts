import { setMaxListeners } from 'node:events'
import type { IncomingMessage } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { isJsonObject, objectAt, stringAt, type Json, type JsonObject } from '../kube/object.js'
import { Connection } from './connection.js'
import type { CredentialSource } from './credentials.js'
import { MAX_RETRIES, MAX_WAIT_MS, retryAfterMs } from './retry-after.js'

// The API server itself gives up on a request after 60 s; half of that without a byte is no longer slowness.
const DEFAULT_SILENCE_MS = 30_000

// Renewing may run a credential plugin, and every watch would ask for it at once.
const MIN_RENEWAL_INTERVAL_MS = 10_000

const NEWLINE = 0x0a

/** An answer other than success. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** The wait that the server asked for, if it did. */
    readonly retryAfterMs?: number,
  ) {
    super(message)
  }
}

export class SilenceError extends Error {}

export function statusOf(thrown: unknown): number | undefined {
  return thrown instanceof ApiError ? thrown.status : undefined
}

export function waitAskedBy(thrown: unknown): number | undefined {
  return thrown instanceof ApiError ? thrown.retryAfterMs : undefined
}

export function messageOf(thrown: unknown): string {
  // A failure to reach any of a name's addresses comes without a message of its own.
  if (thrown instanceof AggregateError) return messageOf(thrown.errors[0])
  return thrown instanceof Error ? thrown.message : String(thrown)
}

export interface CallOptions {
  readonly body?: Json
  readonly contentType?: string
  readonly signal?: AbortSignal | undefined
  /** How long the server may send nothing. */
  readonly timeoutMs?: number
}

export interface WatchEvent {
  readonly type: string
  readonly object: JsonObject
}

/** Plain calls and watches, as JSON. It retries only when the server says when to. */
export class ApiClient {
  private renewal: Promise<void> | undefined
  private renewedAt = -Infinity
  private readonly closed = new AbortController()

  private constructor(
    private readonly source: CredentialSource,
    private connection: Connection,
  ) {
    // Every kind may be waiting at once.
    setMaxListeners(0, this.closed.signal)
  }

  /** Reads the credentials, but does not contact the server. */
  static async open(source: CredentialSource): Promise<ApiClient> {
    return new ApiClient(source, await Connection.open(await source()))
  }

  /** Without any user name and password that the kubeconfig's URL holds. */
  get server(): string {
    return new URL(this.connection.credentials.server).origin
  }

  get context(): string | undefined {
    return this.connection.credentials.context
  }

  /** The pod's own namespace, or the context's. */
  get namespace(): string {
    return this.connection.credentials.namespace ?? 'default'
  }

  /** Throws `ApiError` for a status other than success. */
  async call(method: string, path: string, options: CallOptions = {}): Promise<JsonObject> {
    return parseObject(await this.callForBytes(method, path, options))
  }

  async callForBytes(method: string, path: string, options: CallOptions): Promise<Buffer> {
    const chunks: Buffer[] = []
    for await (const chunk of await this.send(method, path, options)) chunks.push(chunk as Buffer)
    return Buffer.concat(chunks)
  }

  /** Resolves once the server accepts the watch, whose query `path` holds. An ERROR event is thrown as `ApiError`. */
  async watch(path: string, options: CallOptions = {}): Promise<AsyncIterable<WatchEvent>> {
    return eventsOf(await this.send('GET', path, options))
  }

  /** Fails every call and watch in progress. The client stays usable. */
  disconnect(reason: Error): void {
    this.connection.drop(reason)
  }

  /** Also refuses later calls, so that nothing that is retrying keeps the process alive. */
  close(): void {
    this.closed.abort()
    this.disconnect(new Error('the client is closed'))
  }

  private async send(method: string, path: string, options: CallOptions): Promise<IncomingMessage> {
    try {
      for (let retries = 0, waitedMs = 0; ; retries++) {
        const response = await this.exchange(method, path, options)
        const status = response.statusCode ?? 0
        if (status >= 200 && status < 300) return response
        // The API server refuses in JSON, so this must not pass for a lack of permission.
        if (status === 403 && response.headers['content-type']?.startsWith('text/html') === true) {
          response.resume()
          throw new Error('a proxy answered 403 with a web page')
        }
        const explanation = explanationIn(await buffer(response)) || `HTTP status ${status}`
        const waitMs = retryAfterMs(response)
        if (waitMs === undefined) throw new ApiError(status, explanation)
        if (retries === MAX_RETRIES || waitedMs + waitMs > MAX_WAIT_MS) {
          const asked = `asked to wait ${Math.ceil(waitMs / 1000)} s after ${retries} retries`
          const bound = `the limits are ${MAX_WAIT_MS / 1000} s in all and ${MAX_RETRIES} retries`
          throw new ApiError(status, `${explanation} (${asked}; ${bound})`, waitMs)
        }
        waitedMs += waitMs
        await sleep(waitMs, undefined, { signal: this.closed.signal })
      }
    } catch (thrown) {
      if (statusOf(thrown) === 401 || isCertificateError(thrown)) await this.renewCredentials()
      throw thrown
    }
  }

  private async exchange(method: string, path: string, options: CallOptions): Promise<IncomingMessage> {
    if (this.closed.signal.aborted) throw new Error('the client is closed')
    const { body, contentType = 'application/json', signal, timeoutMs = DEFAULT_SILENCE_MS } = options
    const json = body === undefined ? undefined : JSON.stringify(body)
    // Node gives the body of a DELETE no length by itself, and the server would read it as the next request.
    const length: Record<string, string> =
      json === undefined ? {} : { 'Content-Length': String(Buffer.byteLength(json)) }
    const headers = { Accept: 'application/json', 'Content-Type': contentType, 'User-Agent': 'portcullis', ...length }
    // However long a watch may be quiet, it is accepted at once.
    let allowedMs = Math.min(timeoutMs, DEFAULT_SILENCE_MS)
    const request = await this.connection.begin(path, { method, headers, signal, timeout: allowedMs })
    return new Promise((resolve, reject) => {
      let response: IncomingMessage | undefined
      request.on('response', (received) => {
        response = received
        allowedMs = timeoutMs
        request.setTimeout(allowedMs)
        resolve(received)
      })
      request.on('timeout', () => request.destroy(new SilenceError(`no answer for ${allowedMs / 1000} s`)))
      request.on('error', (error) => {
        // Left alone, the body would fail with a bare "aborted".
        response?.destroy(error)
        reject(error)
      })
      request.end(json)
    })
  }

  private renewCredentials(): Promise<void> | undefined {
    if (performance.now() - this.renewedAt < MIN_RENEWAL_INTERVAL_MS) return this.renewal
    this.renewedAt = Infinity
    this.renewal = this.replaceConnection().finally(() => (this.renewedAt = performance.now()))
    return this.renewal
  }

  private async replaceConnection(): Promise<void> {
    const old = this.connection
    this.connection = await Connection.open(await this.source())
    old.drop(new Error('the credentials were renewed'))
  }
}

// The cluster's CA may have been replaced, in which case the files hold the new one.
function isCertificateError(thrown: unknown): boolean {
  return /CERT|UNABLE_TO_VERIFY/.test((thrown as NodeJS.ErrnoException).code ?? '')
}

export function parseObject(bytes: Buffer): JsonObject {
  try {
    const value: unknown = JSON.parse(bytes.toString())
    if (isJsonObject(value)) return value
  } catch {
    // JSON.parse quotes its input, which may be part of a Secret.
  }
  throw new Error('the answer is not a JSON object')
}

function explanationIn(body: Buffer): string {
  try {
    return stringAt(parseObject(body), 'message')
  } catch {
    return ''
  }
}

// Lines are cut as bytes: a character may span two chunks, and a slice of a string would keep the whole chunk alive.
async function* eventsOf(response: IncomingMessage): AsyncIterable<WatchEvent> {
  let pending: Buffer[] = []
  for await (const chunk of response as AsyncIterable<Buffer>) {
    let start = 0
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      const line = Buffer.concat([...pending, chunk.subarray(start, end)])
      pending = []
      if (line.length > 0) yield eventIn(parseObject(line))
    }
    if (start < chunk.length) pending.push(chunk.subarray(start))
  }
}

function eventIn(line: JsonObject): WatchEvent {
  const type = stringAt(line, 'type')
  const object = objectAt(line, 'object')
  if (type !== 'ERROR') return { type, object }
  const waitMs = Number(objectAt(object, 'details').retryAfterSeconds) * 1000 || undefined
  throw new ApiError(Number(object.code), stringAt(object, 'message'), waitMs)
}
