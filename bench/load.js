// A closed-loop load generator on raw TLS sockets, which costs a fraction of what the servers do.
import { once } from 'node:events'
import { connect } from 'node:tls'
import { reviewOf } from '../test/support/reviews.js'
import { median, number, percentile } from './figures.js'
import { cpuSeconds } from './process-usage.js'

const CONNECTIONS = 8

// Enough for V8 to have optimised the path of a review.
const WARM_UP_REVIEWS = 15_000

/** A server, a route and the objects that it is sent in turn: as new ones, unless `requestFor` says otherwise. */
export function workload(server, path, objects, { requestFor, says } = {}) {
  const requests = objects.map((object) => {
    const body = JSON.stringify(reviewOf(object, requestFor?.(object)))
    const headers = `Host: localhost\r\nContent-Type: application/json\r\nContent-Length: ${Buffer.byteLength(body)}`
    return Buffer.from(`POST ${path}?timeout=10s HTTP/1.1\r\n${headers}\r\n\r\n${body}`)
  })
  return { server, requests, says }
}

/** Stops after `seconds` or `reviews`. Returns the reviews per CPU-second of the server, and each latency in ms. */
export async function drive({ server, requests, says }, { seconds, reviews = Infinity, connections = CONNECTIONS }) {
  const open = async () => {
    const socket = connect({ host: '127.0.0.1', port: server.port, ca: server.ca }).setNoDelay()
    await once(socket, 'secureConnect')
    return socket
  }
  const sockets = await Promise.all(Array.from({ length: connections }, open))
  const latencies = []
  const cpuBefore = cpuSeconds(server.pid)
  const deadline = performance.now() + seconds * 1000
  let sent = 0
  const next = () => (sent < reviews && performance.now() < deadline ? requests[sent++ % requests.length] : undefined)
  await Promise.all(sockets.map((socket) => converse(socket, next, latencies, says).finally(() => socket.destroy())))
  return { rate: latencies.length / (cpuSeconds(server.pid) - cpuBefore), latencies }
}

function converse(socket, next, latencies, says) {
  return new Promise((resolve, reject) => {
    let answer, sentAt
    const send = () => {
      const request = next()
      if (request === undefined) return resolve()
      answer = ''
      sentAt = performance.now()
      socket.write(request)
    }
    socket.on('error', reject).on('end', () => reject(new Error('the server closed the connection')))
    socket.on('data', (chunk) => {
      answer += chunk.toString('latin1')
      const head = /content-length: (\d+).*?\r\n\r\n/is.exec(answer)
      if (head === null || answer.length < head.index + head[0].length + Number(head[1])) return
      // A server that fails early must not look fast, and a healthy object must not draw a word.
      const isAsExpected = says === undefined ? answer.includes('"allowed":true}') : answer.includes(says)
      if (!isAsExpected) return reject(new Error(answer))
      latencies.push(performance.now() - sentAt)
      send()
    })
    send()
  })
}

/** Measures the workloads in alternating rounds. Each result has the `rates` of the rounds and a `summary`. */
export async function compare(workloads, { rounds, seconds, warmUpSeconds }) {
  const entries = Object.entries(workloads).map(([name, load]) => ({ name, load, rates: [], latencies: [] }))
  for (const { load } of entries) await drive(load, { seconds: warmUpSeconds, reviews: WARM_UP_REVIEWS })
  for (let round = 0; round < rounds; round++) {
    for (const entry of entries) {
      entry.rates.push((await drive(entry.load, { seconds })).rate)
      // Alone, since with several connections a closed loop measures its own queue.
      const alone = await drive(entry.load, { seconds: seconds / 4, connections: 1 })
      entry.latencies = entry.latencies.concat(alone.latencies)
    }
  }
  return Object.fromEntries(
    entries.map(({ name, rates, latencies }) => {
      const [p50, p99] = [0.5, 0.99].map((fraction) => percentile(latencies, fraction).toFixed(2))
      return [name, { rates, summary: `${number(median(rates))} per CPU-s; p50 ${p50} ms, p99 ${p99} ms` }]
    }),
  )
}
