// A repository is not one cluster: it may define an object once for each of several.
import { dirname, resolve, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { identityKey, identityOf, type Identity } from '../kube/identity.js'
import type { Kind } from '../kube/kinds.js'
import { nameOf, type KubeObject } from '../kube/object.js'
import { groupBy } from '../kube/group-by.js'
import type { Built } from '../manifests/kustomizations.js'

/** An object as one file has it, with its defaults. */
export interface Definition {
  readonly file: string
  readonly kind: Kind
  readonly object: KubeObject
  /** The same with other values for its variables. */
  readonly others: readonly KubeObject[]
}

/** Which definitions go with the objects of one file. */
export interface Scope {
  /** The file's own variants, and else its folder's. */
  readonly own: readonly Definition[]
  /** What the object may be: nothing if no file defines it, and undefined if the files cannot tell. */
  definitionsOf(identity: Identity): readonly Definition[] | undefined
}

export class Variants {
  /** The definitions of the objects that are defined in more than one way. */
  readonly differing: readonly Definition[]
  private readonly byIdentity: Map<string, Definition[]>
  private readonly differingByFolder: Map<string, Definition[]>

  constructor(
    definitions: readonly Definition[],
    private readonly patched: readonly Built[],
  ) {
    this.byIdentity = groupBy(
      definitions.filter(({ object }) => nameOf(object) !== ''),
      keyOf,
    )
    this.differing = [...this.byIdentity.values()]
      .filter((all) => all.some(({ object }) => !isDeepStrictEqual(object, all[0]?.object)))
      .flat()
    this.differingByFolder = groupBy(this.differing, ({ file }) => dirname(file))
  }

  scopeOf(file: string): Scope {
    const folder = dirname(file)
    const chosen: Map<string, Definition[]> = groupBy(this.differingByFolder.get(folder) ?? [], keyOf)
    // What lies with a variant that lost is likely to be part of that variant, whatever its name.
    const rivals = new Set<string>()
    for (const [id, inFolder] of chosen) {
      const inFile = inFolder.filter((definition) => definition.file === file)
      const winners = inFile.length > 0 ? inFile : inFolder
      chosen.set(id, winners)
      for (const other of this.byIdentity.get(id) ?? []) {
        // Applications that share a namespace often each declare it.
        if (winners.includes(other) || other.kind.id === 'Namespace') continue
        rivals.add(dirname(other.file) === folder ? other.file : dirname(other.file))
      }
    }
    rivals.delete(file)
    const absolute = resolve(file)
    const patched = this.patched.filter((target) => absolute.startsWith(target.folder + sep))
    return {
      own: [...chosen.values()].flat(),
      definitionsOf: (identity) => {
        const { kind, name } = identity
        const id = identityKey(identity)
        if (patched.some((target) => target.name === name && [kind.kind, ''].includes(target.kind))) return undefined
        const all = chosen.get(id) ?? this.byIdentity.get(id) ?? []
        const isRival = all.length > 0 && all.every((one) => rivals.has(one.file) || rivals.has(dirname(one.file)))
        return isRival ? undefined : all
      },
    }
  }
}

function keyOf(definition: Definition): string {
  return identityKey(identityOf(definition))
}
