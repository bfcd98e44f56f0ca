import { setTimeout as sleep } from 'node:timers/promises'

// In a server, reviews wait about this long for a load, and then have as long for themselves.
const TURN_MS = 10

/** Work that may be paused wherever it yields. */
export type Pausable<Outcome> = Generator<undefined, Outcome>

export function atOnce<Outcome>(work: Pausable<Outcome>): Outcome {
  for (;;) {
    const step = work.next()
    if (step.done) return step.value
  }
}

export async function inTurns<Outcome>(work: Pausable<Outcome>): Promise<Outcome> {
  for (let began = performance.now(); ;) {
    const step = work.next()
    if (step.done) return step.value
    if (performance.now() - began < TURN_MS) continue
    await sleep(TURN_MS)
    began = performance.now()
  }
}
