import { builtInKind, KindRegistry, kindsWith, type Kind } from '../kube/kinds.js'
import { nameOf, namespaceOf, objectAt, type KubeObject } from '../kube/object.js'
import { InputError } from '../manifests/input-error.js'
import type { PolicySet } from '../policy/policy-set.js'
import { messageOf, statusOf, type ApiClient } from '../api/api-client.js'
import { readAll } from '../api/read-all.js'
import type { Unread } from '../api/unread.js'
import type { IndexFailure } from '../cluster/kind-table.js'
import { offlineView } from '../cluster/offline-view.js'
import { discoverKinds, isJudged, kindsToScan } from './scan-kinds.js'
import type { Coverage } from './enforcement.js'
import { ownerLabels } from './ownership.js'
import type { ScannedObject } from './roll-up.js'
import { Scanner, type ScanSetting } from './scanner.js'
import { listedView } from '../cluster/listed-view.js'
import { isWithheld, type ReadLimits } from '../cluster/store.js'
import { allWithDefaults } from '../kube/defaults.js'

export interface ScanOptions extends ReadLimits {
  /** None means the whole cluster. Neighbours in other namespaces are read either way. */
  readonly namespaces: readonly string[]
  readonly now: number
  readonly unguardedNamespaces: readonly string[]
  /** The labels that tell whose an object is. */
  readonly ownerLabels?: readonly string[] | undefined
  readonly onIndexFailure: (failure: IndexFailure) => void
  readonly onProgress: (phase: 'Reading' | 'Judging', kind: Kind, count: number) => void
}

export interface ScanResult {
  readonly objects: readonly ScannedObject[]
  readonly unread: readonly Unread[]
  /** Where every kind to be judged was refused, so that no findings mean nothing. Undefined is the whole cluster. */
  readonly blindIn: readonly (string | undefined)[]
  readonly coverage: Coverage
}

/** Reads the view, then judges a page at a time, so that no more than the view is ever held. Only GET is used. */
export async function scanCluster(client: ApiClient, loaded: PolicySet, options: ScanOptions): Promise<ScanResult> {
  const { namespaces, onProgress } = options
  const listed = await listedView(client, loaded.needs, {
    ...options,
    onObjects: (kind, objects) => onProgress('Reading', kind, objects.length),
  })
  for (const namespace of namespaces) await requireNamespace(client, namespace)
  const discovered = await discoverKinds(client, loaded)
  const policies = { ...loaded, kinds: new KindRegistry([...loaded.kinds.all(), ...discovered.kinds]) }

  const unread = [...listed.unread, ...discovered.unread]
  const namespaceObjects: KubeObject[] = []
  if (options.ownerLabels !== undefined) {
    const refusal = await readAll(client, builtInKind('Namespace'), undefined, (page) => namespaceObjects.push(...page))
    if (refusal && !unread.some(({ what }) => what === refusal.what)) unread.push(refusal)
  }
  const labelsOf = labeller(options, namespaceObjects)
  const scanner = new Scanner({ ...options, policies, view: listed.store, labelsOf })
  const wasRead = new Map<string | undefined, boolean>()
  for (const kind of kindsInScope(policies, options)) {
    // The server has had its retries, and may have asked to be left alone for longer.
    if (unread.some(({ what, failed }) => failed && what === kind.kind)) continue
    for (const namespace of namespaces.length === 0 ? [undefined] : namespaces) {
      let isInstalled = !kind.custom
      const refusal = await readAll(client, kind, namespace, (objects) => {
        isInstalled = true
        scanner.take(kind, objects)
        onProgress('Judging', kind, objects.length)
      })
      const isSaid = ({ what, failed }: Unread): boolean =>
        failed === refusal?.failed && (what === refusal?.what || what === kind.kind)
      if (refusal && !unread.some(isSaid)) unread.push(refusal)
      if (isJudged(kind, policies) && (refusal ? !refusal.failed : isInstalled)) {
        wasRead.set(namespace, wasRead.get(namespace) === true || refusal === undefined)
      }
    }
  }
  const blindIn = [...wasRead.keys()].filter((namespace) => wasRead.get(namespace) === false)
  return { objects: scanner.results(), unread, blindIn, coverage: coverageOf(policies, unread, options) }
}

/** The same for a cluster that was saved to files. */
export function scanState(state: readonly KubeObject[], loaded: PolicySet, options: ScanOptions): ScanResult {
  const { namespaces } = options
  const kinds = kindsWith(loaded.kinds, state)
  const objects = allWithDefaults(state, kinds, 'default')
  const view = offlineView(loaded.needs, kinds, objects, { ...options, complete: true })
  const policies = {
    ...loaded,
    kinds: new KindRegistry([...kinds.all(), ...objects.map((object) => kinds.of(object))]),
  }
  const empty = namespaces.find((namespace) => !objects.some((object) => namespaceOf(object) === namespace))
  if (empty !== undefined) throw new InputError(`the state has nothing in namespace ${empty}`)

  const scanner = new Scanner({ ...options, policies, view, labelsOf: labeller(options, objects) })
  // Reversed, because the scanner takes the first copy of an object and the view the last.
  const inScope = objects
    .filter((object) => namespaces.length === 0 || namespaces.includes(namespaceOf(object)))
    .reverse()
  for (const kind of kindsInScope(policies, options)) {
    scanner.take(
      kind,
      inScope.filter((object) => kinds.of(object).id === kind.id),
    )
  }
  return { objects: scanner.results(), unread: [], blindIn: [], coverage: coverageOf(policies, [], options) }
}

function labeller({ ownerLabels: names = [] }: ScanOptions, objects: readonly KubeObject[]): ScanSetting['labelsOf'] {
  const namespaces = objects.filter(({ kind }) => kind === 'Namespace')
  const byNamespace = new Map(namespaces.map((one) => [nameOf(one), objectAt(one, 'metadata', 'labels')]))
  return (object) => ownerLabels(names, object, byNamespace.get(namespaceOf(object)))
}

function coverageOf(policies: PolicySet, unread: readonly Unread[], options: ScanOptions): Coverage {
  const isUnread = (kind: Kind): boolean =>
    isWithheld(kind, options) || unread.some(({ what }) => what.split(' ')[0] === kind.kind)
  const kinds = kindsToScan(policies)
  return {
    judgedKinds: kinds.filter((kind) => !isUnread(kind)),
    unreadKinds: kinds.filter(isUnread),
    unguardedNamespaces: options.unguardedNamespaces,
  }
}

function kindsInScope(policies: PolicySet, options: ScanOptions): Kind[] {
  return kindsToScan(policies)
    .filter((kind) => kind.namespaced || options.namespaces.length === 0)
    .filter((kind) => !isWithheld(kind, options))
}

// Listing a misspelt namespace succeeds, and would read as a clean result.
async function requireNamespace(client: ApiClient, namespace: string): Promise<void> {
  await client.call('GET', `/api/v1/namespaces/${namespace}`).catch((failure: unknown) => {
    if (statusOf(failure) === 403) return
    if (statusOf(failure) === 404) throw new InputError(`there is no namespace ${namespace} at ${client.server}`)
    throw new InputError(`cannot read namespace ${namespace} at ${client.server}: ${messageOf(failure)}`)
  })
}
