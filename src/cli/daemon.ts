// What the commands that run until they are stopped have in common.
import { setFlagsFromString } from 'node:v8'
import { createLogger, LogBuffer } from '../webhook/log.js'
import type { ProcessMetrics } from '../webhook/process-metrics.js'
import type { Telemetry } from '../webhook/telemetry.js'
import { ExitCode } from './exit-code.js'

// Left alone, V8 lets the heap grow to four times what is alive before it collects, and a changing cluster fills that
// with garbage. This takes over 60 MB off the resident size with 25,000 objects.
const HEAP_GROWING_PERCENT = 8

export async function runDaemon<Counted extends ProcessMetrics>(
  { logLevel, version }: { readonly logLevel: string; readonly version: string },
  metrics: Counted,
  run: (telemetry: Telemetry<Counted>) => Promise<void>,
): Promise<never> {
  setFlagsFromString(`--heap-growing-percent=${HEAP_GROWING_PERCENT}`)
  metrics.describeProcess(version)
  const logBuffer = new LogBuffer(process.stdout, (lines) => metrics.countDroppedLines(lines))
  process.on('exit', () => logBuffer.flush())
  try {
    await run({ log: createLogger(logLevel, logBuffer), metrics })
  } finally {
    await logBuffer.end()
  }
  // A blocked log pipe or an unused connection would keep the process alive.
  process.exit(ExitCode.ok)
}

export function hostsFor(host: string | undefined): string[] {
  if (host !== undefined) return [host]
  // `::` takes IPv4 as well, but does not exist on a node without IPv6.
  return process.env.KUBERNETES_SERVICE_HOST === undefined ? ['127.0.0.1'] : ['::', '0.0.0.0']
}

export function nextSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve))
}
