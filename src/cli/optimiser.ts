import { setFlagsFromString } from 'node:v8'

/** Short work ends before V8's optimised code could repay its making, which is a quarter of its CPU time. */
export function withoutOptimiser<Outcome>(work: () => Outcome): Outcome {
  setFlagsFromString('--no-opt')
  try {
    return work()
  } finally {
    setFlagsFromString('--opt')
  }
}
