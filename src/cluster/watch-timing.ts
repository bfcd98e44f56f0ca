export const TIMING = {
  /** Quick enough that one reset goes unnoticed. Each further failure doubles it. */
  firstRetryMs: 250,
  /** The longest pause, and so the longest that the view stays unknown after the API server is back. */
  lastRetryMs: 5_000,
  /** How long objects answer after their watch broke: a few retries, or a change of API server behind one address. */
  graceMs: 10_000,
  /** How long a resumed watch must stay open to count as working. A refusal comes with its first bytes. */
  trialMs: 1_000,
  /** Permissions are checked only when a watch opens, and one dead socket shows only when its watch fails to end. */
  watchMs: 45_000,
  /** A quiet watch looks like a dead one, so /version is asked for this often, and given this long to answer. */
  heartbeatMs: 5_000,
  /** A CustomResourceDefinition is noticed within twice this, sooner than its controller has started. */
  absentPollMs: 2_500,
  /** How long a reload waits for its new view: a listing of some hundred thousand objects. */
  handoverMs: 60_000,
}

export type Timing = Readonly<typeof TIMING>

/** Between two thirds and the whole, so that kinds and replicas do not all return to the server at one moment. */
export function jittered(milliseconds: number): number {
  return milliseconds * (1 - Math.random() / 3)
}
