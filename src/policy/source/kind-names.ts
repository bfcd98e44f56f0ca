import { didYouMean } from '../../cel/nearest.js'
import type { Kind, KindRegistry } from '../../kube/kinds.js'
import { WORKLOAD_KINDS } from '../../kube/pod-spec.js'
import type { Site } from './code.js'

const WORKLOAD = 'Workload'

export function resolveKinds(names: readonly string[], registry: KindRegistry, site: Site): Kind[] {
  const kinds = names.flatMap((name, position) => {
    if (name === WORKLOAD) return WORKLOAD_KINDS
    const kind = registry.named(name)
    if (kind === undefined) throw site.at(position).error(unknownKind(name, registry, [WORKLOAD]))
    return kind
  })
  return [...new Set(kinds)]
}

export function unknownKind(name: string, registry: KindRegistry, aliases: readonly string[] = []): string {
  const hint = didYouMean(name, [...registry.all().map(({ kind }) => kind), ...aliases])
  return `Unknown kind "${name}".${hint || ' Declare a custom kind under "kinds" in a Library.'}`
}
