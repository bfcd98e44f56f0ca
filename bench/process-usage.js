import { readFileSync } from 'node:fs'

// USER_HZ, which is 100 on every Linux that Node supports.
const TICKS_PER_SECOND = 100

/** The sum of two neighbouring fields of /proc/PID/stat, numbered as in proc(5). */
function ticksAsSeconds(pid, firstField) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ')
  return (Number(fields[firstField - 3]) + Number(fields[firstField - 2])) / TICKS_PER_SECOND
}

/** User and system time of all its threads. */
export const cpuSeconds = (pid) => ticksAsSeconds(pid, 14)

/** That of its main thread alone, which is all that a review waits for. */
export const mainThreadSeconds = (pid) => ticksAsSeconds(`${pid}/task/${pid}`, 14)

/** The same as `cpuSeconds` for the children of this process that have ended. */
export const childrenCpuSeconds = () => ticksAsSeconds('self', 16)

/** Resident memory now and at its peak, in MB. */
export function memoryOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const megabytes = (key) => (Number(new RegExp(`${key}:\\s*(\\d+)`).exec(status)[1]) * 1024) / 1e6
  return { resident: megabytes('VmRSS'), peak: megabytes('VmHWM') }
}
