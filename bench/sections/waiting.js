import { appendFileSync, cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { eventually } from '../../test/support/eventually.js'
import { CHART_NODE_ARGS, costlyObjects, largeBodies } from '../../test/support/heavy-reviews.js'
import { reviewOf } from '../../test/support/reviews.js'
import { LARGE, pathOf, startPortcullisWith } from '../contenders.js'
import { atMost, number } from '../figures.js'
import { ingress, pod, times } from '../objects.js'
import { mainThreadSeconds } from '../process-usage.js'

const MAX_CPU_SECONDS = 0.3

// The chart's default.
const WEBHOOK_TIMEOUT_SECONDS = 5

const updateOf = (object) => JSON.stringify(reviewOf(object, { oldObject: { ...object, spec: {} } }))

export async function measureWaiting(scope, { floodSeconds }) {
  // A copy of the whole library is the largest folder that an author is likely to have.
  const folder = mkdtempSync(join(tmpdir(), 'portcullis-bench-'))
  scope.teardown(() => rmSync(folder, { recursive: true }))
  cpSync(pathOf('../policies'), folder, { recursive: true })
  const server = await startPortcullisWith(scope, LARGE, { nodeArgs: CHART_NODE_ARGS, args: ['--policies', folder] })

  const [longest, densest] = new Set(largeBodies())
  const [costlyPod, costlyIngress] = costlyObjects().map(updateOf)
  const tasks = {
    'a Pod of 8,000 containers': () => validate(server, costlyPod),
    'an Ingress of 8,000 paths': () => validate(server, costlyIngress),
    'the longest body': () => validate(server, longest),
    'the densest body': () => validate(server, densest),
    'a reload': async () => {
      appendFileSync(join(folder, 'pods/host-ports.yaml'), '# Edited.\n')
      await eventually('the reload is done', () => server.metric('portcullis_reloads_total', { result: 'success' }))
    },
  }
  const rows = []
  for (const [name, task] of Object.entries(tasks)) {
    rows.push(
      atMost(`Longest wait of a Pod beside ${name}`, await longestWait(server, task), MAX_CPU_SECONDS, ' CPU-s'),
    )
  }
  return [...rows, await besideFlood(server, floodSeconds)]
}

async function validate(server, body) {
  const answer = await server.send('/validate', body)
  if (answer.status !== 200) throw new Error(answer.body)
}

/** The most CPU time that the server spends between the sending of an ordinary review and its answer. */
async function longestWait(server, task) {
  const ordinary = JSON.stringify(reviewOf(pod(0)))
  let [longest, isOver] = [0, false]
  const sendOrdinary = async () => {
    while (!isOver) {
      const before = mainThreadSeconds(server.pid)
      await validate(server, ordinary)
      longest = Math.max(longest, mainThreadSeconds(server.pid) - before)
    }
  }
  await Promise.all([sendOrdinary(), task().finally(() => (isOver = true))])
  return longest
}

/** Each pattern is compiled, and each name compared with all the known ones. */
function smallCostlyIngress() {
  const object = ingress(0, 'small')
  const { http } = object.spec.rules[0]
  const path = (n) => `/${n}[ -\u{1e943}]+(/|$)(.*)`
  http.paths = times(20, (n) => ({ ...http.paths[0], path: path(n), pathType: 'ImplementationSpecific' }))
  for (const name of ['use-regex', ...times(100, (n) => `ssl-redirect-${n}`)]) {
    object.metadata.annotations[`nginx.ingress.kubernetes.io/${name}`] = 'true'
  }
  return object
}

/** All come from one user and one namespace, which leaves the queue the least to tell them apart by. */
async function besideFlood(server, seconds) {
  // Enough containers to use all the time that a review gets.
  const [costlyPod] = costlyObjects()
  const spec = { containers: costlyPod.spec.containers.slice(0, 830) }
  const small = JSON.stringify(reviewOf(smallCostlyIngress()))
  const large = JSON.stringify(reviewOf({ ...costlyPod, metadata: pod(0).metadata, spec }))
  const flood = Promise.all(times(3 * seconds, (n) => sleep((1000 * n) / 3).then(() => validate(server, large))))
  let longest = 0
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await sleep(700)) {
    const began = performance.now()
    await validate(server, small)
    longest = Math.max(longest, (performance.now() - began) / 1000)
  }
  await flood
  const name = `Longest wait of a small, costly Ingress beside three of ${number(large.length / 1000)} KB a second`
  return atMost(name, longest, WEBHOOK_TIMEOUT_SECONDS, ' s')
}
