import type { Clock } from '../cel/meter.js'

/** The bundled rules spend a few thousand steps on an ordinary object; this many take some tens of milliseconds. */
export const STEPS_PER_RULE = 1_000_000

/** Bounds the work for one object, however many rules it exhausts. */
export const STEPS_PER_REQUEST = 4_000_000

/** What each rule still gets once the request's steps are gone, so that a costly rule cannot switch off the cheap ones. */
const RESERVED_STEPS_PER_RULE = 20_000

/** The same once its time is gone. Two hundred rules spend this in about 30 ms. */
const LATE_STEPS_PER_RULE = 2000

/** The steps that the next rule or index entry may take. */
export function allowanceOf(remainingSteps: number, clock: Clock | undefined): number {
  if (clock?.isLate) return LATE_STEPS_PER_RULE
  return Math.max(RESERVED_STEPS_PER_RULE, Math.min(STEPS_PER_RULE, remainingSteps))
}
