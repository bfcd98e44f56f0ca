import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { InvalidArgumentError, Option, type Command } from 'commander'
import type { ApiClient } from '../api/api-client.js'
import { canBeBroken } from '../audit/change-scope.js'
import type { ClusterLog, ClusterReader, ClusterSource } from '../cluster/cluster-source.js'
import { kubeconfigCredentials, podCredentials, type CredentialSource } from '../api/credentials.js'
import { FixedCluster } from '../cluster/fixed-cluster.js'
import type { IndexFailure } from '../cluster/kind-table.js'
import { offlineView } from '../cluster/offline-view.js'
import type { Unread } from '../api/unread.js'
import type { ClusterStore } from '../cluster/store.js'
import { trim } from '../cluster/trim.js'
import type { ClusterNeeds } from '../kube/cluster-view.js'
import { builtInKind, kindsDeclaredBy, kindsWith, type Kind, type KindRegistry } from '../kube/kinds.js'
import { objectLabel } from '../kube/object-name.js'
import { namespaceOf, objectAt, type KubeObject } from '../kube/object.js'
import { plainVersion } from '../kube/version.js'
import { InputError, InputErrors } from '../manifests/input-error.js'
import { readManifests } from '../manifests/read.js'
import { collect } from './policy-options.js'
import { allWithDefaults } from '../kube/defaults.js'

export interface ClusterOptions {
  readonly state?: readonly string[]
  readonly kubeVersion?: string
  readonly kubeconfig?: string
  readonly context?: string
  readonly withoutSecrets?: boolean
}

export function parseNamespace(name: string): string {
  if (/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name)) return name
  throw new InvalidArgumentError(
    'Expected the name of one namespace: at most 63 lower-case letters, digits and dashes.',
  )
}

export function addClusterOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--state <file|dir>', 'take these objects for the whole cluster (repeatable)')
        .argParser(collect)
        .conflicts(['kubeconfig', 'context']),
    )
    .option('--kube-version <version>', "the cluster's Kubernetes version, such as 1.32", parseKubeVersion)
    .option('--kubeconfig <file>', 'read the live cluster of this kubeconfig')
    .option('--context <name>', "use this context in place of the kubeconfig's current one")
    .option('--without-secrets', 'never list Secrets, or expect them in --state; rules that need them are skipped')
}

function parseKubeVersion(text: string): string {
  const version = plainVersion(text)
  if (version === undefined) throw new InvalidArgumentError('Expected a version such as 1.32 or v1.32.4.')
  return version
}

/** For `serve` and `audit`: a kubeconfig, state files or the pod's own cluster, else only unknowns. It does not wait for a sync. */
export async function openCluster(
  options: ClusterOptions,
  policies: ClusterReader,
  log: ClusterLog,
): Promise<ClusterSource> {
  const { kubeVersion: version, withoutSecrets } = options
  const credentials = namedCredentials(options) ?? (options.state ? undefined : podCredentials())
  if (credentials === undefined)
    return new FixedCluster(storedState(options), policies, { version, withoutSecrets, log })
  const { LiveCluster } = await import('../cluster/live-cluster.js')
  return new LiveCluster(await connect(credentials), policies.needs, { version, withoutSecrets, log })
}

export interface ClusterReading {
  /** With the kinds that CustomResourceDefinitions among the objects and the state declare. */
  readonly kinds: KindRegistry
  /** The given objects, in their order, with the API server's defaults. */
  readonly objects: readonly KubeObject[]
  /** The cluster with those objects laid over it. */
  readonly view: ClusterStore
  /** What the cluster holds without them. */
  readonly stored: readonly KubeObject[]
  readonly unread: readonly Unread[]
  readonly indexFailures: readonly IndexFailure[]
}

/** For `check` and `eval`: the cluster as it would be with `given` applied. `namespace` is for those without one. */
export async function readCluster(
  options: ClusterOptions,
  policies: ClusterReader,
  given: readonly KubeObject[],
  namespace: string,
): Promise<ClusterReading> {
  const { kubeVersion: version, withoutSecrets } = options
  const credentials = namedCredentials(options)
  const state = storedState(options)
  const kinds = kindsWith(policies.kinds, [...(state ?? []), ...given])
  const objects = allWithDefaults(given, kinds, namespace)
  const indexFailures: IndexFailure[] = []
  const onIndexFailure = (failure: IndexFailure): void => void indexFailures.push(failure)

  if (credentials === undefined) {
    // A view of files keeps every object whole.
    const needs = { kinds: [], wholeKinds: [], indexes: policies.possibleIndexes ?? policies.needs.indexes }
    const stored = allWithDefaults(state ?? [], kinds, namespace)
    const view = offlineView(needs, kinds, stored, {
      complete: state !== undefined,
      version,
      withoutSecrets,
      onIndexFailure,
    })
    for (const object of objects) view.putFromFile(kinds.of(object), object)
    return { kinds, objects, view, stored, unread: [], indexFailures }
  }

  const { listedView } = await import('../cluster/listed-view.js')
  const client = await connect(credentials)
  const namespaces = [...new Set(objects.map(namespaceOf))].filter(Boolean)
  // The API server gives a new Ingress the default class before any webhook sees it.
  const hasIngress = objects.some((object) => object.kind === 'Ingress')
  const needs = hasIngress ? needingWhole(policies.needs, builtInKind('IngressClass')) : policies.needs
  const stored: KubeObject[] = []
  const onObjects = (kind: Kind, page: readonly KubeObject[]): void => {
    for (const object of page) if (canBeBroken(kind, object) || kind.id === 'Namespace') stored.push(trim(kind, object))
  }
  try {
    const limits = { version, withoutSecrets, namespaces }
    const { store, unread } = await listedView(client, needs, { ...limits, onIndexFailure, onObjects })
    for (const object of objects) store.putFromFile(kinds.of(object), object)
    for (const kind of kindsDeclaredBy(objects)) store.table(kind).isAbsent = false
    return { kinds, objects, view: store, stored, unread, indexFailures }
  } finally {
    client.close()
  }
}

function needingWhole(needs: ClusterNeeds, kind: Kind): ClusterNeeds {
  const including = (kinds: readonly Kind[]): Kind[] => [...kinds.filter(({ id }) => id !== kind.id), kind]
  return { ...needs, kinds: including(needs.kinds), wholeKinds: including(needs.wholeKinds) }
}

/** The objects of `--state`, as written; undefined without that option. */
export function readState({ state }: ClusterOptions): KubeObject[] | undefined {
  if (state === undefined) return undefined
  const { manifests, errors } = readManifests(state)
  if (errors.length > 0) throw new InputErrors(errors)
  return manifests.map(({ object }) => object)
}

/** Every stored object has a uid, and the deprecated index storedServices goes by it. */
function storedState(options: ClusterOptions): KubeObject[] | undefined {
  return readState(options)?.map((object, index) => ({
    ...object,
    metadata: { uid: `state-${index}`, ...objectAt(object, 'metadata') },
  }))
}

function namedCredentials({ kubeconfig, context }: ClusterOptions): CredentialSource | undefined {
  if (kubeconfig !== undefined) return kubeconfigCredentials({ files: [kubeconfig], context })
  if (context !== undefined) throw new InputError('--context needs --kubeconfig')
  return undefined
}

/** For `scan`, `trace` and `compare`, which take kubectl's kubeconfig without being told to. */
export function usersCredentials({ kubeconfig, context }: ClusterOptions): CredentialSource {
  if (kubeconfig !== undefined) return kubeconfigCredentials({ files: [kubeconfig], context })
  const listed = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean)
  const candidates = listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')]
  const files = candidates.filter((file) => existsSync(file))
  if (files.length > 0) return kubeconfigCredentials({ files, context })
  throw new InputError(`there is no kubeconfig at ${candidates.join(' or ')}; name one with --kubeconfig`)
}

// Imported late, like all that only a live cluster needs: node:https alone would slow every offline `check`.
export async function connect(credentials: CredentialSource): Promise<ApiClient> {
  const { ApiClient } = await import('../api/api-client.js')
  return ApiClient.open(credentials)
}

export function indexError(failure: IndexFailure): InputError {
  return new InputError(`index ${failure.index} failed on ${objectLabel(failure)}: ${failure.message}`)
}
