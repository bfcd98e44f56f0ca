// No object, however it is grown, keeps the server from other work for long: in its review, or once it is stored.
import assert from 'node:assert'
import { pino } from 'pino'
import { readerWithDependents, watchedCluster } from '#dist/audit/watched-cluster.js'
import { FixedCluster } from '#dist/cluster/fixed-cluster.js'
import { loadPolicySet } from '#dist/policy/load.js'
import { answerReview } from '#dist/webhook/answer-review.js'
import { Metrics } from '#dist/webhook/metrics.js'
import { reviewOf } from '../support/reviews.js'
import { SCENES } from './corpus.js'

// The last is near the most that etcd stores.
const SIZES = [4000, 30_000, 120_000, 1_400_000]

const MAX_MS = 300

// An ordinary object costs about a tenth of a millisecond for each kilobyte.
const allowedMs = (bytes) => Math.min(MAX_MS, 50 + Math.round(bytes / 100))

export async function slowTarget() {
  const policies = loadPolicySet({ directories: [], bundled: true })
  const reader = readerWithDependents(policies)
  const log = pino({ level: 'silent' })
  const telemetry = { log, metrics: new Metrics() }

  /** Each is work that nothing interrupts. */
  function tasksFor({ object, oldObject, state }) {
    const { view } = new FixedCluster(state, reader, { log, version: '1.34.0' })
    const cluster = watchedCluster(policies, view)
    void cluster.dependents.start(policies)
    cluster.dependents.catchUp()
    const body = JSON.stringify(reviewOf(object, { oldObject }))
    return {
      '/mutate': () => answerReview(body, 'mutate', cluster, telemetry),
      '/validate': () => answerReview(body, 'validate', cluster, telemetry),
      storing: () => view.table(policies.kinds.of(object)).put(object),
      'judging in the background': () => cluster.dependents.catchUp(() => false),
    }
  }

  return {
    generate(mutator) {
      const { object: original, state } = mutator.pick(SCENES)
      const object = mutator.inflated(original, mutator.pick(SIZES))
      const labelled = { ...object, metadata: { ...object.metadata, labels: { earlier: 'yes' } } }
      return { object, oldObject: mutator.pick([null, original, labelled]), state }
    },
    run(input) {
      const bytes = JSON.stringify(input.object).length
      const overruns = () => Object.entries(tasksFor(input)).map(([name, task]) => [name, millisecondsOf(task)])
      // The first run also pays for code that was cold, and any run may meet a full collection of garbage.
      let slow = overruns().filter(([, ms]) => ms > allowedMs(bytes))
      for (let again = 0; again < 2 && slow.length > 0; again++) {
        slow = overruns().filter(([name, ms]) => ms > allowedMs(bytes) && slow.some(([other]) => other === name))
      }
      const [name, ms] = slow[0] ?? []
      assert(
        name === undefined,
        `${input.object.kind}, ${name}: ${ms} ms for ${bytes} bytes, where ${allowedMs(bytes)} are allowed`,
      )
    },
  }
}

/** Neither time without a processor counts, nor that of other threads. */
function millisecondsOf(task) {
  const [began, usage] = [performance.now(), process.cpuUsage()]
  task()
  const { user, system } = process.cpuUsage(usage)
  return Math.round(Math.min(performance.now() - began, (user + system) / 1000))
}
