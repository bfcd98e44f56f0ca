import { setTimeout as sleep } from 'node:timers/promises'
import { LARGE, startPortcullisWith } from '../contenders.js'
import { atMost, figure, median, number } from '../figures.js'
import { drive, workload } from '../load.js'
import { deployment, ingress, pod, service, times } from '../objects.js'
import { memoryOf } from '../process-usage.js'

// Every name and host in the view is replaced three times in ten minutes, so a key that is never freed shows.
const REPLACEMENTS_PER_SECOND = 50
const REVIEWS_PER_SECOND = 200

export async function measureChurn(scope, { churnSeconds }) {
  const server = await startPortcullisWith(scope, LARGE)
  const objectsBefore = await server.metric('portcullis_cluster_objects')
  const replace = (make, oldest, count) => {
    server.api.emit('DELETED', make(oldest))
    server.api.emit('ADDED', make(oldest + count))
  }
  const resident = []
  const began = performance.now()
  let replaced = 0
  for (let second = 1; second <= churnSeconds; second++) {
    for (const end = replaced + REPLACEMENTS_PER_SECOND; replaced < end; replaced++) {
      replace(ingress, replaced, LARGE.ingresses)
      replace(service, replaced, LARGE.services)
      if (replaced % 2 === 0) replace(deployment, replaced / 2, LARGE.deployments)
      else server.api.emit('MODIFIED', deployment((replaced + 1) / 2))
    }
    // From the middle of what exists, which this second's changes do not touch.
    const middle = replaced + LARGE.services / 2
    const objects = times(20, (n) => middle + n).flatMap((n) => [
      pod(n >> 1),
      ingress(n, `new-${n}`),
      service(n, `new-${n}`),
    ])
    await drive(workload(server, '/validate', objects), { seconds: 1, reviews: REVIEWS_PER_SECOND, connections: 2 })
    await sleep(Math.max(0, began + second * 1000 - performance.now()))
    resident.push(memoryOf(server.pid).resident)
  }
  if ((await server.metric('portcullis_cluster_objects')) !== objectsBefore) throw new Error('the view lost track')

  const fifths = times(5, (n) => median(resident.slice((n * churnSeconds) / 5, ((n + 1) * churnSeconds) / 5)))
  return [
    figure(`Churn, resident memory in each fifth of ${churnSeconds} s`, `${fifths.map(number).join(', ')} MB`),
    // The first fifth is left out: the heap is still settling after the listing.
    atMost('Churn, last fifth against second', fifths[4] / fifths[1], 1.1),
    atMost('Churn, peak resident memory', memoryOf(server.pid).peak, 300, ' MB'),
  ]
}
