export interface Meter {
  /** One step is about one evaluated node or one visited element. */
  remainingSteps: number
  readonly clock?: Clock | undefined
}

// An ordinary review takes fewer steps than this in all, so a pause of the machine cannot make it late.
const STEPS_BEFORE_FIRST_READING = 50_000
const STEPS_BETWEEN_READINGS = 5000

/** Bounds the time of work that may span many meters, since steps are only roughly alike. */
export class Clock {
  isLate = false
  private stepsUntilReading = STEPS_BEFORE_FIRST_READING

  constructor(private readonly isTimeLeft: () => boolean) {}

  hasTime(): boolean {
    this.stepsUntilReading = STEPS_BETWEEN_READINGS
    this.isLate ||= !this.isTimeLeft()
    return !this.isLate
  }

  /** True once at most: for the work during which the time ends. */
  runsOutWith(steps: number): boolean {
    return (this.stepsUntilReading -= steps) < 0 && !this.isLate && !this.hasTime()
  }
}

export const BUDGET_EXHAUSTED = 'the cost budget is exhausted'

/** Thrown rather than returned, so that no operator can absorb it. */
export class BudgetExhausted extends Error {
  constructor() {
    super(BUDGET_EXHAUSTED)
  }
}

export function spend(meter: Meter, steps: number): void {
  meter.remainingSteps = meter.clock?.runsOutWith(steps) ? -1 : meter.remainingSteps - steps
  if (meter.remainingSteps < 0) throw new BudgetExhausted()
}

// Scanning or copying this many characters takes about as long as evaluating one node.
export const CHARACTERS_PER_STEP = 16

/** Pays for reading or making text. Paying before making it is what bounds memory. */
export function spendOnText(meter: Meter, characters: number): void {
  if (characters >= CHARACTERS_PER_STEP) spend(meter, Math.floor(characters / CHARACTERS_PER_STEP))
}

/** Is told of work as it is done, in visited elements. It may throw to end a search. */
export type Charge = (steps: number) => void

export function chargeTo(meter: Meter): Charge {
  return (steps) => spend(meter, steps)
}
