import { lazy } from '../kube/remembered.js'

// The API server names the namespace and the user before the objects, in well under this many bytes.
const HEAD_BYTES = 2048

// Reviews that run back to back find each other's code in the processor's caches, which saves a fifth of their time.
const TURN_MS = 4

// An ordinary review takes less, and is charged to nobody.
const FREE_MS = 1

// After a costly review, the others get a quarter of the time that it took. One turn of the event loop would not do:
// a review on a new connection needs several for its handshake.
const REST_PER_WORK = 0.25

// While the queue never empties, the time used is halved this often, and accounts of next to nothing are closed.
const TURNS_PER_HALVING = 1000

export interface Waiting {
  readonly body: Buffer
  /** False once its caller has hung up or been refused. */
  isWanted(): boolean
  work(): void
}

/** Evaluation is synchronous, so reviews take turns: next is the one whose caller has lately used the least time. */
export class FairQueue {
  private waiting: { readonly review: Waiting; readonly accounts: () => readonly string[] }[] = []
  private readonly usedMs = new Map<string, number>()
  /** Counted since the queue was last idle. */
  private turns = 0

  add(review: Waiting): void {
    this.waiting.push({ review, accounts: lazy(() => accountsOf(review.body)) })
    if (this.turns === 0) this.scheduleTurn(0)
  }

  private scheduleTurn(restMs: number): void {
    if (++this.turns % TURNS_PER_HALVING === 0) {
      for (const [account, used] of this.usedMs) {
        if (used < FREE_MS) this.usedMs.delete(account)
        else this.usedMs.set(account, used / 2)
      }
    }
    if (restMs < 1) setImmediate(() => this.takeTurn())
    else setTimeout(() => this.takeTurn(), restMs)
  }

  private takeTurn(): void {
    this.waiting = this.waiting.filter(({ review }) => review.isWanted())
    let spent = 0
    for (let total = 0; total < TURN_MS && this.waiting.length > 0; total += spent) spent = this.workOnNext()
    const restMs = spent * REST_PER_WORK
    if (this.waiting.length > 0 || restMs >= 1) {
      this.scheduleTurn(restMs)
      return
    }
    // Time that nobody else was waiting for is not held against a caller.
    if (this.usedMs.size > 0) this.usedMs.clear()
    this.turns = 0
  }

  /** Gives the milliseconds that it took. */
  private workOnNext(): number {
    const [next] = this.waiting.splice(this.usedMs.size === 0 ? 0 : this.positionOfLeastUser(), 1)
    const started = performance.now()
    next?.review.work()
    const spent = performance.now() - started
    if (next === undefined || spent < FREE_MS) return spent
    for (const account of next.accounts()) this.usedMs.set(account, (this.usedMs.get(account) ?? 0) + spent)
    return spent
  }

  private positionOfLeastUser(): number {
    const used = this.waiting.map(({ accounts }) =>
      accounts().reduce((sum, one) => sum + (this.usedMs.get(one) ?? 0), 0),
    )
    return used.indexOf(Math.min(...used))
  }
}

/**
 * A review is charged to its user, and to that user's reviews of like size in its namespace, since one controller
 * sends the Pods of every tenant. The names are read from the bytes: a parsed body may be 40 times as large.
 */
function accountsOf(body: Buffer): string[] {
  const head = body.toString('latin1', 0, HEAD_BYTES)
  const user = /"username":\s*"([^"]*)"/.exec(head)?.[1] ?? ''
  const namespace = /"namespace":\s*"([^"]*)"/.exec(head)?.[1] ?? ''
  return [user, `${user}"${namespace}"${Math.floor(Math.log2(body.length))}`]
}
