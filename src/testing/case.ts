import { dirname, join } from 'node:path'
import { didYouMean } from '../cel/nearest.js'
import { Unknown } from '../cel/values.js'
import { plainVersion } from '../kube/version.js'
import type { ClusterView, IndexDefinition } from '../kube/cluster-view.js'
import type { Kind, KindRegistry } from '../kube/kinds.js'
import type { ObjectName } from '../kube/object-name.js'
import { nameOf, namespaceOf, stringAt, type KubeObject } from '../kube/object.js'
import { InputErrors } from '../manifests/input-error.js'
import { readManifests } from '../manifests/read.js'
import type { Site } from '../policy/source/code.js'
import { resolveKinds } from '../policy/source/kind-names.js'
import { withEdits } from './edits.js'
import type { Situation, TestCase, TestFile } from './format.js'

/** A case with its file, whose settings it inherits. */
export class Case<Spec extends Situation = TestCase> {
  constructor(
    readonly spec: Spec,
    readonly site: Site,
    private readonly file: TestFile,
    private readonly fileSite: Site,
    private readonly stateByFile: Map<string, KubeObject[]>,
  ) {}

  setting<Key extends keyof TestFile & keyof Situation>(key: Key): { value: Situation[Key]; site: Site } {
    const own = this.spec[key]
    if (own !== undefined) return { value: own, site: this.site.at(key) }
    return { value: this.file[key] as Situation[Key], site: this.fileSite.at(key) }
  }

  /** The objects of the cluster, as written. */
  state(): KubeObject[] {
    const files = this.setting('stateFiles').value ?? []
    let objects: KubeObject[] = [
      ...files.flatMap((file) => this.readState(file)),
      ...(this.file.state ?? []),
      ...(this.spec.state ?? []),
    ]
    for (const [target, edits] of Object.entries(this.spec.setState ?? {})) {
      const site = this.site.at('setState', target)
      const targets = named(target, objects, site)
      objects = objects.flatMap((object): KubeObject[] => {
        if (!targets.includes(object)) return [object]
        return edits === null ? [] : [withEdits(object, edits, site)]
      })
    }
    return objects
  }

  /** Which of the state's objects come with the files being checked. */
  fromFiles(state: readonly KubeObject[]): KubeObject[] {
    const { value = [], site } = this.setting('fromFiles')
    return value.flatMap((target, position) => named(target, state, site.at(position)))
  }

  kubeVersion(): string | undefined {
    const { value, site } = this.setting('kubeVersion')
    const version = value === undefined ? undefined : plainVersion(value)
    if (value !== undefined && version === undefined) throw site.error("Write a version like '1.32'.")
    return version
  }

  /** The view with the case's `unknown` kinds hidden. */
  hideUnknown(view: ClusterView, kinds: KindRegistry): ClusterView {
    const { value = [], site } = this.setting('unknown')
    const hidden = new Set(value === 'all' ? [] : resolveKinds(value, kinds, site).map(({ id }) => id))
    const isHidden = (kind: Kind): boolean => value === 'all' || hidden.has(kind.id)
    const unknown = (kind: Kind | undefined): Unknown | undefined =>
      kind && isHidden(kind) ? new Unknown(`${kind.kind} is not known`) : undefined
    const unknownIn = (index: IndexDefinition): Unknown | undefined => unknown(index.kinds.find(isHidden))
    return {
      version: () => view.version(),
      isFromFile: (kind, namespace, name) => view.isFromFile?.(kind, namespace, name) ?? false,
      get: (kind, namespace, name) => unknown(kind) ?? view.get(kind, namespace, name),
      list: (kind, namespace) => unknown(kind) ?? view.list(kind, namespace),
      find: (index, key, namespace) => unknownIn(index) ?? view.find(index, key, namespace),
      seen: (index, key) => view.seen(index, key).filter(({ kind }) => !isHidden(kind)),
    }
  }

  private readState(relativePath: string): KubeObject[] {
    const file = join(dirname(this.site.position.file), relativePath)
    const cached = this.stateByFile.get(file)
    if (cached !== undefined) return cached
    const { manifests, errors } = readManifests([file])
    if (errors.length > 0) throw new InputErrors(errors)
    const objects = manifests.map(({ object }) => object)
    this.stateByFile.set(file, objects)
    return objects
  }
}

function named(target: string, state: readonly KubeObject[], site: Site): KubeObject[] {
  const found = state.filter((object) => labelsOfObject(object).includes(target))
  if (found.length > 0) return found
  throw site.error(`The state has no ${target}.${didYouMean(target, state.flatMap(labelsOfObject))}`, 'key')
}

function labelsOfObject(object: KubeObject): string[] {
  return labelsOf({ kind: stringAt(object, 'kind'), namespace: namespaceOf(object), name: nameOf(object) })
}

/** The ways in which a test may name an object. */
export function labelsOf({ kind, namespace, name }: ObjectName): string[] {
  return [`${kind}/${name}`, `${kind}/${namespace}/${name}`]
}
