import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import type { Pausable } from '../policy/pausable.js'
import { Refusal } from './refusal.js'

// Go's JSON decoder stops at 10,000 levels, so no object is deeper; a review wraps it in two more.
const MAX_DEPTH = 10_002

// Each `{`, `[`, `:` and `,` becomes up to 64 bytes of heap, so this keeps a parsed review near 130 MB. It leaves room
// for the densest update that etcd can store: twice 1.5 MB of `{},`.
const MAX_TOKENS = 2_100_000

// Only a body that is full of escapes is longer. V8 would let the remains of several pile up, past the memory limit.
const GIANT_BYTES = 8 * 1024 * 1024

// Checking and decoding this much takes about 10 ms.
const LARGE_BYTES = 1024 * 1024

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_MAP, CLOSE_MAP, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\,:{}[]')

/** The text of a body that would not take many times its size in memory once parsed. A large one pauses between steps. */
export function* boundedText(body: Buffer): Pausable<string> {
  if (body.length === 0) throw new Refusal(400, 'the body is empty; expected an AdmissionReview')
  // Valid JSON spends two bytes on a level, so a shorter body is within both bounds.
  if (body.length > 2 * MAX_DEPTH) checkBounds(body)
  if (body.length > GIANT_BYTES) {
    collectGarbage()
    yield
  }
  const text = body.toString()
  if (body.length > LARGE_BYTES) yield
  return text
}

/** Any key is a plain own property. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new Refusal(400, `the body is not valid JSON${describeSyntaxError(String(error))}`)
  }
}

function collectGarbage(): void {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc()')
}

function checkBounds(body: Buffer): void {
  let depth = 0
  let tokens = 0
  for (let at = 0; at < body.length; at++) {
    const byte = body[at]
    if (byte === QUOTE) {
      for (at++; at < body.length && body[at] !== QUOTE; at++) if (body[at] === BACKSLASH) at++
    } else if (byte === COMMA || byte === COLON) {
      tokens++
    } else if (byte === OPEN_MAP || byte === OPEN_LIST) {
      tokens++
      if (++depth > MAX_DEPTH) throw new Refusal(400, `the JSON is nested more than ${MAX_DEPTH} levels deep`)
    } else if (byte === CLOSE_MAP || byte === CLOSE_LIST) {
      depth--
    }
  }
  if (tokens > MAX_TOKENS) throw new Refusal(413, `the JSON holds more than ${MAX_TOKENS} keys and values`)
}

/** V8's own message may quote the body, which may be a Secret. */
function describeSyntaxError(message: string): string {
  if (message.endsWith('Unexpected end of JSON input')) return ': it ends too early'
  const position = /JSON at position (\d+)(?: \(line \d+ column \d+\))?$/.exec(message)?.[1]
  return position === undefined ? '' : ` at position ${position}`
}
