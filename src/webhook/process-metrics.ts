import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client'
import type { ClusterSource, KindStatus } from '../cluster/cluster-source.js'
import type { PolicySet } from '../policy/policy-set.js'

export type ReloadSource = 'policies' | 'certificate' | 'client_ca'

/** What `serve` and `audit` both tell of themselves. */
export class ProcessMetrics {
  readonly registry = new Registry()
  private readonly reloads = this.counter('reloads_total', 'Reloads after start-up.', ['source', 'result'])
  private readonly lastReload = this.gauge('last_reload_successful', '0 while a bad edit is being ignored.', ['source'])
  private readonly policies = this.gauge('policies', 'Policies in force.', ['mode'])
  private readonly droppedLines = this.counter('log_lines_dropped_total', 'Lines that the log would not take.', [])

  describeProcess(version: string): void {
    this.gauge('build_info', 'Always 1.', ['version']).set({ version }, 1)
    collectDefaultMetrics({ register: this.registry })
    // Gauges that are named like counters, which promtool refuses. Each has a twin without the suffix.
    for (const name of ['handles', 'requests', 'resources'])
      this.registry.removeSingleMetric(`nodejs_active_${name}_total`)
  }

  describeCluster(cluster: Pick<ClusterSource, 'status' | 'indexFailures'>, backlogSize: () => number): void {
    const gauge = (name: string, help: string, read: (kind: KindStatus) => number): Gauge =>
      new Gauge({
        ...this.describe(name, help, ['kind']),
        collect() {
          this.reset()
          for (const each of cluster.status()) this.set({ kind: each.kind }, read(each))
        },
      })
    gauge('cluster_kind_synced', '0 while rules that read this kind are skipped.', ({ synced }) => Number(synced))
    gauge('cluster_objects', 'Objects in the cluster view.', ({ objects }) => objects)
    new Gauge({
      ...this.describe('dependents_backlog', 'Stored objects that wait to be judged in the background.', []),
      collect() {
        this.set(backlogSize())
      },
    })
    new Counter({
      ...this.describe('index_errors_total', 'Objects left out of an index because it failed on them.', ['index']),
      collect() {
        this.reset()
        for (const [index, count] of cluster.indexFailures()) this.inc({ index }, count)
      },
    })
  }

  countDroppedLines(lines: number): void {
    this.droppedLines.inc(lines)
  }

  /** What is in force is what the source holds. */
  markCurrent(source: ReloadSource): void {
    for (const result of ['success', 'failure']) this.reloads.inc({ source, result }, 0)
    this.lastReload.set({ source }, 1)
  }

  countReload(source: ReloadSource, result: 'success' | 'failure'): void {
    this.reloads.inc({ source, result })
    this.lastReload.set({ source }, Number(result === 'success'))
  }

  setPolicies({ policies }: PolicySet): void {
    const enforced = policies.filter(({ rules }) => rules.some(({ mode }) => mode === 'enforce')).length
    this.policies.set({ mode: 'enforce' }, enforced)
    this.policies.set({ mode: 'dry-run' }, policies.length - enforced)
  }

  protected counter<L extends string>(name: string, help: string, labelNames: L[]): Counter<L> {
    return new Counter(this.describe(name, help, labelNames))
  }

  protected gauge<L extends string>(name: string, help: string, labelNames: L[]): Gauge<L> {
    return new Gauge(this.describe(name, help, labelNames))
  }

  protected describe<L extends string>(
    name: string,
    help: string,
    labelNames: L[],
  ): { name: string; help: string; labelNames: L[]; registers: Registry[] } {
    return { name: `portcullis_${name}`, help, labelNames, registers: [this.registry] }
  }
}
