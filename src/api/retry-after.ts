import type { IncomingMessage } from 'node:http'

/** As in client-go. */
export const MAX_RETRIES = 10

/** For all retries of one request. An overloaded API server asks for up to 32 s, and gives a request 60 s. */
export const MAX_WAIT_MS = 60_000

// The header counts in seconds, so 0 or a date just past is no call to ask again at once.
const MIN_WAIT_MS = 1_000

/** How long a server that is too busy asks to be left alone, if it says. */
export function retryAfterMs({ statusCode, headers }: IncomingMessage): number | undefined {
  if (statusCode !== 429 && statusCode !== 503) return undefined
  const told = headers['retry-after'] ?? ''
  // A date is by the server's clock.
  const waitMs = /^\d+$/.test(told)
    ? Number(told) * 1000
    : Date.parse(told) - (Date.parse(headers.date ?? '') || Date.now())
  return Number.isNaN(waitMs) ? undefined : Math.max(waitMs, MIN_WAIT_MS)
}
