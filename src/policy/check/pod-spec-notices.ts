// A rule for Pods and Deployments that reads `object.spec.?containers` passes its tests on a Pod, and spares the rest.
import { namesOf, partsOf, type Expression } from '../../cel/ast.js'
import type { Kind } from '../../kube/kinds.js'
import { podPath } from '../../kube/pod-spec.js'
import { schemaOf } from '../../kube/schema.js'
import type { CompiledRule } from '../compile/compile-policy.js'
import type { Notice } from '../policy-set.js'

const PLACES_OF_PODS = ['template', 'jobTemplate']

export function podSpecNotices({ kinds, steps, position }: CompiledRule): Notice[] {
  const paths = steps.flatMap(({ code }) => pathsIn(code.expression))
  // Its author has thought of the kinds.
  if (paths.some((path) => path.at(-1) === 'kind')) return []
  const fields = paths.flatMap(([root, spec, field]) => (root === 'object' && spec === 'spec' && field) || [])
  const workloads = kinds.filter(podPath)
  const pod = workloads.find(({ id }) => id === 'Pod')
  const podFields = fields.filter((field) => PLACES_OF_PODS.includes(field) || (pod && hasInSpec(pod, field)))
  const spared = workloads.find((kind) => !podFields.some((field) => hasInSpec(kind, field)))
  if (spared === undefined || podFields[0] === undefined) return []
  const message = `A ${spared.kind} has no object.spec.${podFields[0]}. podSpec is the pod's spec in every workload.`
  return [{ message, position }]
}

function pathsIn(expression: Expression): string[][] {
  const own = expression.kind === 'select' ? [namesOf(expression)] : []
  return [...own, ...partsOf(expression).flatMap(pathsIn)]
}

function hasInSpec(kind: Kind, field: string): boolean {
  const schema = schemaOf(kind)
  const spec = schema?.kind === 'record' ? schema.field('spec') : undefined
  return spec?.kind === 'record' && spec.field(field) !== undefined
}
