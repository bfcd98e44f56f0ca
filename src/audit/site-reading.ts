// Builds the routing model of a cluster. Who serves an Ingress is asked of the same modules that the policies ask.
import { toJson } from '../cel/convert.js'
import { Failure } from '../cel/values.js'
import type { Finding } from '../engine/finding.js'
import { creationOf } from '../kube/admission-request.js'
import type { ClusterNeeds, ClusterView } from '../kube/cluster-view.js'
import { startsWith } from '../kube/field-path.js'
import { builtInKind } from '../kube/kinds.js'
import type { KubeObject } from '../kube/object.js'
import { InputError } from '../manifests/input-error.js'
import type { Compiler } from '../policy/compile/compiler.js'
import type { PolicySet } from '../policy/policy-set.js'
import { compileFromText } from '../policy/standalone-expression.js'
import { isStored } from '../routing/age.js'
import type { CarryOver } from '../routing/compare/carry-over.js'
import type { RulePlace } from '../routing/gateway/entry.js'
import type { Reading } from '../routing/ingress/served.js'
import type { Inventory, IsAwaited } from '../routing/inventory.js'
import { remembered } from '../kube/remembered.js'
import { labelOf, type FoundGuard, type Subject } from '../routing/route.js'
import { Site, type Proxies } from '../routing/site.js'
import { judgeStored, withDefaultClass } from './offline-admission.js'

const INGRESS = builtInKind('Ingress')

const QUESTIONS = {
  shared: `{'ofClasses': dyn(proxies.ofClasses), 'traefiks': dyn(proxies.traefiks),
    'middlewareGuards': dyn(guards.guardFields.Middleware)}`,
  readings: 'proxies.readingsOf(object)',
  guards: 'proxies.guardsAt(object)',
  isAwaited: 'proxies.isAwaited(object)',
  topics: 'carryOver.topics',
  ofIngress: 'carryOver.ofIngress(object)',
  ofController: 'carryOver.ofController(object)',
}

type Question = keyof typeof QUESTIONS

export class SiteReader {
  private readonly expression = remembered((question: Question) => compileFromText(QUESTIONS[question], this.libraries))

  constructor(private readonly libraries: Compiler) {}

  get needs(): ClusterNeeds[] {
    return (Object.keys(QUESTIONS) as Question[]).map((question) => this.expression(question).needs)
  }

  /** `view` holds the same objects as `inventory`. */
  read(inventory: Inventory, view: ClusterView): Site {
    const ingresses = inventory.all('Ingress').flatMap((written) => {
      const ingress = isStored(written) ? written : withDefaultClass(written, view)
      return (this.ask('readings', view, ingress) as Reading[]).map((reading) => ({ ingress, ...reading }))
    })
    const shared = this.ask('shared', view) as Omit<Proxies, 'ingresses' | 'guardsAt'>
    const guardsAt = (place: RulePlace): FoundGuard[] => this.ask('guards', view, place, place.route) as FoundGuard[]
    return new Site(inventory, { ...shared, ingresses, guardsAt })
  }

  awaitedIn(view: ClusterView): IsAwaited {
    const isAwaited = remembered((id: string) => {
      const [kind = '', namespace = '', name = ''] = id.split('/')
      return this.ask('isAwaited', view, { kind, metadata: { namespace, name } }) === true
    })
    return (...parts) => isAwaited(parts.join('/'))
  }

  carryOverIn(view: ClusterView): CarryOver {
    return {
      topics: this.ask('topics', view) as CarryOver['topics'],
      ofIngress: (ingress) => this.ask('ofIngress', view, ingress) as ReturnType<CarryOver['ofIngress']>,
      ofController: (ingress) => this.ask('ofController', view, ingress) as ReturnType<CarryOver['ofController']>,
    }
  }

  private ask(question: Question, view: ClusterView, object: KubeObject = {}, subject = object): unknown {
    const answer = this.expression(question).evaluate(creationOf(object, INGRESS, 'stored'), INGRESS, view)
    if (!(answer instanceof Failure)) return toJson(answer)
    throw new InputError(
      `cannot tell how ${subject.kind ? labelOf(subject) : 'each class'} is served: ${answer.message}`,
    )
  }
}

/** Gives what a scan finds in some objects, or parts of them. Each object is judged once, and only when it is asked for. */
export function findingsFinder(
  policies: PolicySet,
  view: ClusterView,
  now: number,
): (subjects: readonly Subject[]) => Finding[] {
  const findingsOf = remembered((object: KubeObject) => judgeStored(object, policies, view, now).findings)
  return (subjects) => {
    const found = subjects.flatMap(({ object, path = [] }) =>
      findingsOf(object).filter((finding) => startsWith(finding.path, path)),
    )
    return [...new Set(found)]
  }
}
