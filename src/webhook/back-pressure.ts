import type { FastifyReply } from 'fastify'
import { Refusal } from './refusal.js'

// Nearly every review is smaller. These never wait for memory.
const SMALL_BODY_BYTES = 32 * 1024

// Past this, only one large body is read at a time. With that one, its text and its parsed form, reviews then take
// about half of the chart's 640 MiB, and the cluster view has the other half.
const MAX_HELD_BYTES = 16 * 1024 * 1024

// The API server has the whole body before it sends any, so a sender this quiet is gone.
const MAX_SILENT_SECONDS = 5

// The longest timeout that a webhook can be given.
const MAX_AGE_SECONDS = 30

interface OpenRequest {
  readonly reply: FastifyReply
  readonly stream: FastifyReply['request']['raw']
  bytes: number
  ageSeconds: number
  silentSeconds: number
}

/**
 * Bounds the memory of all bodies together, where Fastify bounds each alone. Large ones are paused rather than refused,
 * and are charged for the bytes that arrived rather than those announced, so a stalled sender holds only what it sent.
 */
export class BackPressure {
  // The outgrown tables of a Set would keep every past request alive until a full collection, at a third more CPU.
  readonly open: OpenRequest[] = []
  private readonly paused = new Set<OpenRequest>()
  /** The one body that may go past the bound, so that some review can always finish and free its bytes. */
  private leader: OpenRequest | undefined
  private heldBytes = 0

  watch(reply: FastifyReply): void {
    const request = { reply, stream: reply.request.raw, bytes: 0, ageSeconds: 0, silentSeconds: 0 }
    this.open.push(request)
    request.stream.on('data', ({ length }: Buffer) => this.charge(request, length))
    reply.raw.on('close', () => this.release(request))
  }

  /** To be called each second. A clock would blame senders for the time that this process was busy. */
  refuseOverdue(): void {
    for (const request of [...this.open]) {
      const refusal = refusalAfterOneMoreSecond(request, request.stream.readableEnded || this.paused.has(request))
      if (refusal === undefined) continue
      if (!request.reply.sent) void request.reply.header('connection', 'close').send(refusal)
      this.release(request)
    }
  }

  private charge(request: OpenRequest, bytes: number): void {
    if (!this.open.includes(request)) return
    request.silentSeconds = 0
    request.bytes += bytes
    this.heldBytes += bytes
    if (request.bytes <= SMALL_BODY_BYTES || this.heldBytes <= MAX_HELD_BYTES) return
    if ((this.leader ??= request) === request) return
    this.paused.add(request)
    request.stream.pause()
  }

  private release(request: OpenRequest): void {
    const position = this.open.indexOf(request)
    if (position < 0) return
    this.open.splice(position, 1)
    this.heldBytes -= request.bytes
    this.resume(request)
    if (this.leader === request) this.leader = undefined
    if (this.heldBytes <= MAX_HELD_BYTES) for (const other of this.paused) this.resume(other)
    if (this.leader !== undefined || this.paused.size === 0) return
    // The shortest, so that an ordinary Deployment does not wait behind a line of giants.
    const announced = ({ stream }: OpenRequest): number => Number(stream.headers['content-length'] ?? Infinity)
    this.leader = [...this.paused].reduce((a, b) => (announced(b) < announced(a) ? b : a))
    this.resume(this.leader)
  }

  private resume(request: OpenRequest): void {
    if (this.paused.delete(request)) request.stream.resume()
  }
}

function refusalAfterOneMoreSecond(request: OpenRequest, waitsForUs: boolean): Refusal | undefined {
  if (++request.ageSeconds > MAX_AGE_SECONDS) {
    return waitsForUs
      ? new Refusal(503, `other heavy reviews kept this one waiting for ${MAX_AGE_SECONDS} s`)
      : new Refusal(408, `the body was not complete after ${MAX_AGE_SECONDS} s`)
  }
  if (waitsForUs || ++request.silentSeconds <= MAX_SILENT_SECONDS) return undefined
  return new Refusal(408, `the body stopped arriving for ${MAX_SILENT_SECONDS} s`)
}
