import { chargeTo, spend, spendOnText } from '../../cel/meter.js'
import { bool, dyn, int, listOf, mapOf, optionalOf, recordOf, string } from '../../cel/types.js'
import { optionalValue } from '../../cel/values.js'
import { isJsonObject, listAt, objectAt, type Json, type JsonObject, type KubeObject } from '../../kube/object.js'
import { admitsListenerSet, attach, type Attached } from '../../routing/gateway/attachment.js'
import { intersection } from '../../routing/gateway/hostnames.js'
import { mergeListeners } from '../../routing/gateway/listener-sets.js'
import { conflictBetween, kindsCarriedBy } from '../../routing/gateway/listeners.js'
import { redirectLoop } from '../../routing/gateway/loops.js'
import { matchesOf, matchTitle } from '../../routing/gateway/matches.js'
import { compareSeniority } from '../../routing/age.js'
import { mayRefer, targetOfReference, type Target } from '../../routing/gateway/references.js'
import { shadowsOf } from '../../routing/gateway/shadows.js'
import type { Builtin } from './builtin.js'

type List = readonly Json[]

const STEPS_PER_LISTENER = 5
const STEPS_PER_MATCH = 10

const object = mapOf(dyn)
const labelsIn = (value: Json): JsonObject | undefined => (isJsonObject(value) ? value : undefined)
const asAttached = (value: Json): Attached => ({
  route: objectAt(value, 'route'),
  listeners: listAt(value, 'listeners'),
})

export const gatewayBuiltins: readonly Builtin[] = [
  {
    name: 'routeAttachment',
    usage: 'routeAttachment(route, parentRef, parent, labels) -> {obstacle, listeners}',
    summary:
      'The listeners of a Gateway or a ListenerSet that take a route. If none does, `obstacle` is `section`, `port`, ' +
      "`kind`, `hostname` or `namespace`, and `listeners` are those that got that far. `labels` are the route's " +
      "namespace's; with `null`, a selector that needs them is taken to admit it.",
    parameters: [object, object, object, dyn],
    returns: recordOf('Attachment', { obstacle: string, listeners: listOf(dyn) }),
    run(args, meter) {
      const [route, reference, parent, labels] = args as [KubeObject, Json, KubeObject, Json]
      const stepsEach = STEPS_PER_LISTENER + listAt(route, 'spec', 'hostnames').length
      spend(meter, listAt(parent, 'spec', 'listeners').length * stepsEach)
      return attach(route, reference, parent, labelsIn(labels))
    },
  },
  {
    name: 'admitsListenerSet',
    usage: 'admitsListenerSet(gateway, set, labels) -> bool',
    summary: "Whether a Gateway's `allowedListeners` admit a ListenerSet. `labels` are as for `routeAttachment`.",
    parameters: [object, object, dyn],
    returns: bool,
    run(args) {
      const [gateway, set, labels] = args as [KubeObject, KubeObject, Json]
      return admitsListenerSet(gateway, set, labelsIn(labels)) !== false
    },
  },
  {
    name: 'listenerConflict',
    usage: 'listenerConflict(listener, others) -> optional {listener, cause}',
    summary:
      'The first of some other listeners that a proxy cannot tell from one. `cause` is `protocol` or `hostname`.',
    parameters: [object, listOf(dyn)],
    returns: optionalOf(recordOf('ListenerConflict', { listener: dyn, cause: string })),
    run(args, meter) {
      const [own, others] = args as [Json, List]
      spend(meter, others.length)
      const listener = others.find((other) => other !== own && conflictBetween(own, other) !== '')
      return optionalValue(listener && { listener, cause: conflictBetween(own, listener) })
    },
  },
  {
    name: 'displacedListeners',
    usage: 'displacedListeners(gateway, sets) -> list of {listener, set, rival, holder}',
    summary: "The listeners of ListenerSets that lose to an earlier one: the Gateway's, or that of an older set.",
    parameters: [object, listOf(dyn)],
    returns: listOf(recordOf('Displaced', { listener: dyn, set: dyn, rival: dyn, holder: dyn })),
    run: (args, meter) => mergeListeners(...(args as [KubeObject, readonly KubeObject[]]), chargeTo(meter)).displaced,
  },
  {
    name: 'routeKindsOf',
    usage: 'routeKindsOf(protocol) -> list of string',
    summary: "The kinds of route that a listener's protocol can carry; empty if Gateway API does not define it.",
    parameters: [string],
    returns: listOf(string),
    run: ([protocol]) => kindsCarriedBy(protocol as string) ?? [],
  },
  {
    name: 'hostnamesMeet',
    usage: 'hostnamesMeet(a, b) -> bool',
    summary: "Whether two of Gateway API's hostnames share a host. `*.` stands for any depth, and `''` for any host.",
    parameters: [string, string],
    returns: bool,
    run: (args) => intersection(...(args as [string, string])) !== undefined,
  },
  {
    name: 'isSenior',
    usage: 'isSenior(a, b) -> bool',
    summary: 'Whether the first object wins a conflict in Gateway API: it is the older, or else the first by name.',
    parameters: [object, object],
    returns: bool,
    run: (args) => compareSeniority(...(args as [KubeObject, KubeObject])) < 0,
  },
  {
    name: 'referenceTarget',
    usage: 'referenceTarget(owner, reference, kind, group) -> {group, kind, namespace, name}',
    summary: "What a reference names. What it leaves out is the given kind and group, and its owner's namespace.",
    parameters: [object, object, string, string],
    returns: recordOf('Target', { group: string, kind: string, namespace: string, name: string }),
    run: (args) => targetOfReference(...(args as [KubeObject, Json, string, string])),
  },
  {
    name: 'mayRefer',
    usage: 'mayRefer(owner, target, grants) -> bool',
    summary: "Whether an object may refer to such a target, given the ReferenceGrants of the target's namespace.",
    parameters: [object, object, listOf(dyn)],
    returns: bool,
    run(args, meter) {
      const [owner, target, grants] = args as [KubeObject, Target, List]
      for (const grant of grants) spend(meter, 1 + listAt(grant, 'spec', 'from').length)
      return mayRefer(owner, target, grants)
    },
  },
  {
    name: 'matchTitles',
    usage: 'matchTitles(route) -> list of string',
    summary: "A route's matches in words, such as `PathPrefix /api`. Two that take the same requests read the same.",
    parameters: [object],
    returns: listOf(string),
    run([route], meter) {
      const titles = matchesOf(route as KubeObject).map(matchTitle)
      spend(meter, titles.length * STEPS_PER_MATCH)
      for (const title of titles) spendOnText(meter, title.length)
      return titles
    },
  },
  {
    name: 'shadowedMatches',
    usage: 'shadowedMatches(own, others) -> list of {match, title, hostname, winner, rule}',
    summary:
      'The matches of a route that get no requests for a hostname, because an equal one with another effect is tried ' +
      'first: in rule number `rule` of the route `winner`. Each route is given as `{route, listeners}`.',
    parameters: [object, listOf(dyn)],
    returns: listOf(recordOf('Shadow', { match: dyn, title: string, hostname: string, winner: dyn, rule: int })),
    run: ([own, others], meter) =>
      shadowsOf(asAttached(own as Json), (others as List).map(asAttached), chargeTo(meter)),
  },
  {
    name: 'redirectLoop',
    usage: 'redirectLoop(parent, own, others) -> optional {filter, listener, urls, hostnames}',
    summary:
      'The first endless chain of redirects that starts at a rule of a route and stays on one parent. Routes are ' +
      'given as for `shadowedMatches`. Only one with one of the `hostnames` could break the chain.',
    parameters: [object, object, listOf(dyn)],
    returns: optionalOf(
      recordOf('RedirectLoop', { filter: dyn, listener: dyn, urls: listOf(string), hostnames: listOf(string) }),
    ),
    run(args, meter) {
      const [parent, own, others] = args as [KubeObject, Json, List]
      return optionalValue(redirectLoop(parent, asAttached(own), others.map(asAttached), chargeTo(meter)))
    },
  },
]
