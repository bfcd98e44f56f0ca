// Changes to a cluster in memory, judged as the webhook judges them.
import { withBreakage } from '#dist/audit/change-review.js'
import { readerWithDependents, watchedCluster } from '#dist/audit/watched-cluster.js'
import { offlineView } from '#dist/cluster/offline-view.js'
import { evaluate } from '#dist/engine/evaluate.js'
import { creationOf } from '#dist/kube/admission-request.js'
import { withDefaults } from '#dist/kube/defaults.js'

export function watching(policies, state) {
  const prepare = (object) => (object ? withDefaults(object, policies.kinds.of(object), 'shop') : null)
  const { needs } = readerWithDependents(policies)
  const view = offlineView(needs, policies.kinds, state.map(prepare), { complete: true, version: '1.32' })
  const cluster = watchedCluster(policies, view)

  function judge(request, { username = 'dev', clock } = {}) {
    cluster.dependents.catchUp()
    const sent = { ...request, userInfo: { username, groups: [] } }
    const verdict = evaluate(sent, policies, view, { stage: 'validate', now: 0, clock })
    return withBreakage(verdict, sent, cluster, { now: 0, clock })
  }

  return {
    /** Either object may be null. */
    review(old, changed, options) {
      const [oldObject, object] = [prepare(old), prepare(changed)]
      const operation = oldObject === null ? 'CREATE' : object === null ? 'DELETE' : 'UPDATE'
      const subject = object ?? oldObject
      return judge(
        { ...creationOf(subject, policies.kinds.of(subject), 'admission'), operation, object, oldObject },
        options,
      )
    },

    scale(workload, replicas, options) {
      const { name, namespace } = workload.metadata
      const scaleOf = (count) => ({
        kind: 'Scale',
        metadata: { name, namespace },
        spec: count === 0 ? {} : { replicas: count },
      })
      const request = {
        ...creationOf(workload, policies.kinds.of(workload), 'admission'),
        kind: { group: 'autoscaling', version: 'v1', kind: 'Scale' },
        operation: 'UPDATE',
        subResource: 'scale',
        object: scaleOf(replicas),
        oldObject: scaleOf(workload.spec.replicas ?? 1),
      }
      return judge(request, options)
    },

    /** Stores a change, as a watch would bring it. */
    apply(old, changed) {
      const table = view.table(policies.kinds.of(changed ?? old))
      if (changed) table.put(prepare(changed))
      else table.remove(old.metadata.namespace ?? '', old.metadata.name)
    },
  }
}

/** `Ingress shop/web ingress-backend/missing-port`, for each warning of what a change breaks. */
export function brokenBy({ findings }, policies = /./) {
  return findings
    .filter(({ breaks, outcome, policy }) => breaks !== undefined && outcome === 'warned' && policies.test(policy))
    .map(({ breaks: { kind, namespace, name }, policy, rule }) => `${kind} ${namespace}/${name} ${policy}/${rule}`)
}
