// Reads a cluster, live or from files, for the commands that follow requests through it.
import type { Command } from 'commander'
import { findingsFinder, SiteReader } from '../audit/site-reading.js'
import type { Unread } from '../api/unread.js'
import { didYouMean } from '../cel/nearest.js'
import type { IndexFailure } from '../cluster/kind-table.js'
import { offlineView } from '../cluster/offline-view.js'
import { trim } from '../cluster/trim.js'
import type { Finding } from '../engine/finding.js'
import type { ClusterNeeds, ClusterView } from '../kube/cluster-view.js'
import { kindsWith, type Kind } from '../kube/kinds.js'
import type { KubeObject } from '../kube/object.js'
import { InputError, InputErrors } from '../manifests/input-error.js'
import { loadPolicySet, readPolicyFiles } from '../policy/load.js'
import type { PolicySet } from '../policy/policy-set.js'
import { printable } from '../report/printable.js'
import type { CarryOver } from '../routing/compare/carry-over.js'
import { Inventory, inventoryOfFiles, ROUTING_KINDS, type RoutingKind } from '../routing/inventory.js'
import type { Entry, Subject } from '../routing/route.js'
import type { Site } from '../routing/site.js'
import {
  addClusterOptions,
  connect,
  indexError,
  readState,
  usersCredentials,
  type ClusterOptions,
} from './cluster-options.js'
import { addPolicyOptions, policySources, printNotices, type PolicyOptions } from './policy-options.js'
import { allWithDefaults } from '../kube/defaults.js'

export type SiteOptions = PolicyOptions & ClusterOptions

export interface SiteReading {
  readonly site: Site
  readonly carryOver: CarryOver
  readonly findingsOf: (subjects: readonly Subject[]) => Finding[]
}

interface Source {
  readonly inventory: Inventory
  readonly view: ClusterView
}

export function addSiteOptions(command: Command): Command {
  return addClusterOptions(addPolicyOptions(command))
}

export async function readSite(options: SiteOptions): Promise<SiteReading> {
  // The model needs the bundled modules, even where the bundled policies are left out.
  const files = readPolicyFiles({ ...policySources(options), bundled: true })
  const withBundled = files.compile()
  const policies = options.bundled ? withBundled : loadPolicySet(policySources(options))
  printNotices(policies)
  const reader = new SiteReader(files.libraries())
  const failures: IndexFailure[] = []
  const onIndexFailure = (failure: IndexFailure): void => void failures.push(failure)

  const state = readState(options)
  // Files are all in memory, so there is no need to compile every rule to learn what it reads.
  const ofPolicies =
    state === undefined ? policies.needs : { kinds: [], wholeKinds: [], indexes: policies.possibleIndexes }
  const routingKinds = withBundled.kinds.all().filter(({ id }) => ROUTING_KINDS.has(id))
  const needs = unionOf([{ kinds: routingKinds, wholeKinds: [], indexes: [] }, ...reader.needs, ofPolicies])
  const { inventory, view } =
    state === undefined
      ? await fromCluster(needs, options, onIndexFailure)
      : fromFiles(state, withBundled, reader, needs, options, onIndexFailure)
  if (failures.length > 0) throw new InputErrors(failures.map(indexError))

  return {
    site: reader.read(inventory, view),
    carryOver: reader.carryOverIn(view),
    findingsOf: findingsFinder(policies, view, Date.now()),
  }
}

function unionOf(all: readonly ClusterNeeds[]): ClusterNeeds {
  const kinds = new Map(all.flatMap((needs) => needs.kinds).map((kind) => [kind.id, kind]))
  const indexes = new Map(all.flatMap((needs) => needs.indexes).map((index) => [index.name, index]))
  return {
    kinds: [...kinds.values()],
    wholeKinds: all.flatMap((needs) => needs.wholeKinds),
    indexes: [...indexes.values()],
  }
}

function fromFiles(
  state: readonly KubeObject[],
  policies: PolicySet,
  reader: SiteReader,
  needs: ClusterNeeds,
  { kubeVersion: version, withoutSecrets }: ClusterOptions,
  onIndexFailure: (failure: IndexFailure) => void,
): Source {
  const kinds = kindsWith(policies.kinds, state)
  const objects = allWithDefaults(state, kinds, 'default').filter(({ kind }) => kind !== 'Secret' || !withoutSecrets)
  const limits = { version, withoutSecrets: !objects.some(({ kind }) => kind === 'Secret') }
  const view = offlineView(needs, kinds, objects, { ...limits, complete: true, onIndexFailure })
  return { inventory: inventoryOfFiles(objects, reader.awaitedIn(view)), view }
}

async function fromCluster(
  needs: ClusterNeeds,
  options: ClusterOptions,
  onIndexFailure: (failure: IndexFailure) => void,
): Promise<Source> {
  const { listedView } = await import('../cluster/listed-view.js')
  const client = await connect(usersCredentials(options))
  const objects: KubeObject[] = []
  const onObjects = (kind: Kind, page: readonly KubeObject[]): void => {
    if (ROUTING_KINDS.has(kind.id)) for (const object of page) objects.push(trim(kind, object))
  }
  try {
    const limits = { version: options.kubeVersion, withoutSecrets: options.withoutSecrets, namespaces: [] }
    const { store, unread } = await listedView(client, needs, { ...limits, onIndexFailure, onObjects })
    const withheld: RoutingKind[] = options.withoutSecrets ? ['Secret'] : []
    return { inventory: new Inventory(objects, [...withheld, ...unseenAmong(unread)]), view: store }
  } finally {
    client.close()
  }
}

/** Without the rules themselves, every answer would be a false 404. */
function unseenAmong(unread: readonly Unread[]): RoutingKind[] {
  const vital = unread.filter(({ what, failed }) => failed || ['Ingress', 'Gateway', 'HTTPRoute'].includes(what))
  if (vital.length > 0)
    throw new InputErrors(vital.map(({ what, reason }) => new InputError(`cannot read ${what}: ${reason}`)))
  if (unread.length > 0) {
    console.error(
      printable(
        `warning: this user may not list ${unread.map(({ what }) => what).join(', ')}, so those are not in sight`,
      ),
    )
  }
  return [...ROUTING_KINDS.values()].filter((kind) => unread.some(({ what }) => what === kind))
}

/** The entries that go by a name: an IngressClass's, or a Gateway's as NAMESPACE/NAME. */
export function entriesNamed(name: string, { entries }: Site): [Entry, ...Entry[]] {
  const [first, ...others] = entries.filter(({ names }) => names.includes(name))
  if (first !== undefined) return [first, ...others]
  const known = [...new Set(entries.flatMap(({ names }) => names))]
  const namesake = known.find((other) => other.endsWith(`/${name}`))
  const listing =
    known.length === 0
      ? ' The cluster has neither.'
      : ` The cluster has ${known.slice(0, 10).join(', ')}${known.length > 10 ? ' and more' : ''}.`
  const hint = namesake === undefined ? didYouMean(name, known) || listing : ` Did you mean "${namesake}"?`
  throw new InputError(`There is no IngressClass, and no Gateway as NAMESPACE/NAME, called ${name}.${hint}`)
}
