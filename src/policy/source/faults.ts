import { InputError, InputErrors } from '../../manifests/input-error.js'
import { atOnce, type Pausable } from '../pausable.js'

/** Gathers the faults of independent parts, so that one load reports them all. */
export class Faults {
  private readonly byMessage = new Map<string, InputError>()

  add(...errors: readonly InputError[]): void {
    for (const error of errors) this.byMessage.set(error.message, error)
  }

  /** The work's result, or undefined if it had a fault. */
  attempt<Outcome>(work: () => Outcome): Outcome | undefined {
    return this.map([work], () => work())[0]
  }

  /** The results for those items that had no fault. */
  map<Item, Outcome>(items: Iterable<Item>, attempt: (item: Item) => Outcome): Outcome[] {
    return atOnce(this.each(items, attempt))
  }

  /** The same, with a pause after each item. */
  *each<Item, Outcome>(items: Iterable<Item>, attempt: (item: Item) => Outcome): Pausable<Outcome[]> {
    const outcomes: Outcome[] = []
    for (const item of items) {
      try {
        outcomes.push(attempt(item))
      } catch (thrown) {
        this.addThrown(thrown)
      }
      yield
    }
    return outcomes
  }

  /** As `attempt`, for work that pauses by itself. */
  *during(work: Pausable<void>): Pausable<void> {
    try {
      yield* work
    } catch (thrown) {
      this.addThrown(thrown)
    }
  }

  all(): InputError[] {
    return [...this.byMessage.values()]
  }

  /** Called between stages, since a later one would only repeat the earlier one's faults in other words. */
  throwIfAny(): void {
    if (this.byMessage.size > 0) throw new InputErrors(this.all())
  }

  private addThrown(thrown: unknown): void {
    if (thrown instanceof InputErrors) this.add(...thrown.errors)
    else if (thrown instanceof InputError) this.add(thrown)
    else throw thrown
  }
}
