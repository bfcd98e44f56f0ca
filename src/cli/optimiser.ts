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

/**
 * V8 makes objects in its old generation if earlier ones from the same line lived long. The evaluator's lines make the
 * lasting index entries at the start, and then the passing values of every review, whose cost that would double.
 */
export function keepNewObjectsYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring')
}
