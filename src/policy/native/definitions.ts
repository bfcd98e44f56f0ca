// What a CustomResourceDefinition says, from a policy folder or the cluster view. A live view watches none.
import { Unknown } from '../../cel/values.js'
import type { ClusterView } from '../../kube/cluster-view.js'
import { builtInKind, type Kind } from '../../kube/kinds.js'
import { stringAt, type KubeObject } from '../../kube/object.js'

const DEFINITION = builtInKind('CustomResourceDefinition')

export function definitionOf(declared: Kind, view: ClusterView): KubeObject | undefined {
  const { group, kind, plural, custom, definition } = declared
  if (!custom) return undefined
  const all = view.list(DEFINITION)
  const found =
    all instanceof Unknown
      ? view.get(DEFINITION, '', `${plural}.${group}`)
      : all.find((one) => stringAt(one, 'spec', 'group') === group && stringAt(one, 'spec', 'names', 'kind') === kind)
  return found instanceof Unknown ? definition : (found ?? definition)
}

/** State files often leave out all definitions, and then say nothing of what is installed. */
export function listsDefinitions(view: ClusterView): boolean {
  const all = view.list(DEFINITION)
  return !(all instanceof Unknown) && all.length > 0
}
