import { Clock } from '../cel/meter.js'

// Other reviews wait meanwhile. What follows the end, such as the cheap rules and the answer, takes up to 120 ms more.
const TURN_MS = 160

// Node 20 can tell only the whole process's time, which includes V8's compilers after a start.
const { threadCpuUsage: cpuUsage = process.cpuUsage.bind(process) } = process as {
  threadCpuUsage?: typeof process.cpuUsage
}

/** For a review, or other work of the webhook that nothing interrupts. Time without a processor does not count. */
export function turnClock(): Clock {
  const [started, usage] = [performance.now(), cpuUsage()]
  return new Clock(() => {
    if (performance.now() - started < TURN_MS) return true
    const { user, system } = cpuUsage(usage)
    return (user + system) / 1000 < TURN_MS
  })
}
