import type { Logger } from 'pino'
import type { Metrics } from './metrics.js'
import type { ProcessMetrics } from './process-metrics.js'

/** Where a server's parts say what happened. */
export interface Telemetry<Counted extends ProcessMetrics = Metrics> {
  readonly log: Logger
  readonly metrics: Counted
}
