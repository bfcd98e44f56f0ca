import {
  CHART_MEMORY_LIMIT_BYTES,
  CHART_NODE_ARGS,
  costlyObjects,
  largeBodies,
} from '../../test/support/heavy-reviews.js'
import { reviewOf } from '../../test/support/reviews.js'
import { LARGE, startPortcullisWith } from '../contenders.js'
import { atMost, figure, number, percentile } from '../figures.js'
import { pod } from '../objects.js'
import { memoryOf } from '../process-usage.js'

export async function measureBurst(scope) {
  const server = await startPortcullisWith(scope, LARGE, { nodeArgs: CHART_NODE_ARGS })
  const secondsFor = async (body) => {
    const began = performance.now()
    const answer = await server.send('/validate', body)
    if (answer.status !== 200) throw new Error(answer.body)
    return (performance.now() - began) / 1000
  }

  const costly = costlyObjects().map((object) => JSON.stringify(reviewOf(object, { oldObject: object })))
  const bodies = [...largeBodies(), ...costly]
  const small = JSON.stringify(reviewOf(pod(0)))
  const waits = []
  let isOver = false
  await Promise.all([
    Promise.all(bodies.map(secondsFor)).finally(() => (isOver = true)),
    (async () => {
      while (!isOver) waits.push(1000 * (await secondsFor(small)))
    })(),
  ])
  const burst = `${bodies.length} reviews of ${number(bodies.reduce((sum, { length }) => sum + length, 0) / 1e6)} MB at once`
  return [
    figure(
      `Pod review beside ${burst}`,
      `p99 ${number(percentile(waits, 0.99))} ms, longest ${number(percentile(waits, 1))} ms`,
    ),
    atMost(
      'Peak resident memory then, 25,000 objects',
      memoryOf(server.pid).peak,
      Math.floor(CHART_MEMORY_LIMIT_BYTES / 1e6),
      ' MB',
    ),
  ]
}
