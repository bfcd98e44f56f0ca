// Builds the routing model of a cluster. Who serves an Ingress is asked of the same modules that the policies ask.
import { toJson } from '../cel/convert.js'
import { Failure } from '../cel/values.js'
import type { Finding } from '../engine/finding.js'
import { creationOf } from '../kube/admission-request.js'
import type { ClusterNeeds, ClusterView } from '../kube/cluster-view.js'
import { startsWith } from '../kube/field-path.js'
import { builtInKind } from '../kube/kinds.js'
import type { Json, KubeObject } from '../kube/object.js'
import { InputError } from '../manifests/input-error.js'
import type { Compiler } from '../policy/compile/compiler.js'
import type { PolicySet } from '../policy/policy-set.js'
import { compileTyped, type StandaloneExpression } from '../policy/standalone-expression.js'
import { isStored } from '../routing/age.js'
import type { Reading } from '../routing/ingress/served.js'
import type { Inventory } from '../routing/inventory.js'
import { labelOf, type Subject } from '../routing/route.js'
import { Site, type Proxies } from '../routing/site.js'
import { judgeStored, withDefaultClass } from './offline-admission.js'

const INGRESS = builtInKind('Ingress')

export class SiteReader {
  private readonly ofCluster: StandaloneExpression
  private readonly ofIngress: StandaloneExpression

  constructor(libraries: Compiler) {
    this.ofCluster = compileTyped(
      "{'ofClasses': dyn(proxies.ofClasses), 'ofGateways': dyn(proxies.ofGateways)}",
      libraries,
    )
    this.ofIngress = compileTyped('proxies.readingOf(object)', libraries)
  }

  get needs(): ClusterNeeds[] {
    return [this.ofCluster.needs, this.ofIngress.needs]
  }

  /** `view` holds the same objects as `inventory`. */
  read(inventory: Inventory, view: ClusterView): Site {
    const ask = (expression: StandaloneExpression, object: KubeObject, what: string): Json | undefined => {
      const answer = expression.evaluate(creationOf(object, INGRESS, 'stored'), INGRESS, view)
      if (answer instanceof Failure) throw new InputError(`cannot tell which proxy serves ${what}: ${answer.message}`)
      return toJson(answer)
    }
    const ingresses = inventory.all('Ingress').map((written) => {
      const ingress = isStored(written) ? written : withDefaultClass(written, view)
      return { ingress, ...(ask(this.ofIngress, ingress, labelOf(ingress)) as Reading) }
    })
    const shared = ask(this.ofCluster, { metadata: {} }, 'each class') as unknown as Omit<Proxies, 'ingresses'>
    return new Site(inventory, { ...shared, ingresses })
  }
}

/** Gives what a scan finds in some objects, or parts of them. Each object is judged once, and only when it is asked for. */
export function findingsFinder(
  policies: PolicySet,
  view: ClusterView,
  now: number,
): (subjects: readonly Subject[]) => Finding[] {
  const judged = new Map<KubeObject, readonly Finding[]>()
  return (subjects) => {
    const found = subjects.flatMap(({ object, path = [] }) => {
      const findings = judged.get(object) ?? judgeStored(object, policies, view, now).findings
      judged.set(object, findings)
      return findings.filter((finding) => startsWith(finding.path, path))
    })
    return [...new Set(found)]
  }
}
