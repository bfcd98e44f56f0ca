import type { AdmissionRequest } from '../../kube/admission-request.js'
import type { KindRegistry } from '../../kube/kinds.js'
import { stringAt } from '../../kube/object.js'
import type { Site } from '../source/code.js'
import { requireKnown } from './config.js'
import type { KnownNames } from './known-names.js'
import type { ExemptionSpec } from '../source/formats.js'
import { resolveKinds } from '../source/kind-names.js'
import type { Exemption, Notice } from '../policy-set.js'

const GENERATED_SUFFIX_LENGTH = 5
const DAY_MILLISECONDS = 24 * 60 * 60 * 1000

export function compileExemption(
  spec: ExemptionSpec,
  site: Site,
  knownNames: KnownNames,
  registry: KindRegistry,
): Exemption {
  const { policies: names, namespaces, users, groups } = spec
  if (!(names ?? namespaces ?? users ?? groups ?? spec.names ?? spec.kinds)) {
    throw site.error('This exemption would switch everything off. Say which policies, namespaces or users it is for.')
  }
  const known = [...knownNames].flatMap(([name, rules]) => [name, ...rules.map((rule) => `${name}/${rule}`)])
  names?.forEach((name, position) => requireKnown('policy', name, known, site.at('policies', position)))
  const kinds = spec.kinds && resolveKinds(spec.kinds, registry, site.at('kinds'))

  return {
    expires: spec.expires === undefined ? undefined : expiry(spec.expires),
    covers: (rule, request) =>
      (!names || names.includes(rule.policy) || names.includes(`${rule.policy}/${rule.name}`)) &&
      (!kinds || kinds.some(({ group, kind }) => kind === request.kind.kind && group === request.kind.group)) &&
      (!namespaces || matchesAny(namespaces, request.namespace)) &&
      (!spec.names || namesIn(request).some((name) => matchesAny(spec.names ?? [], name))) &&
      (!users || matchesAny(users, request.userInfo.username)) &&
      (!groups || request.userInfo.groups.some((group) => matchesAny(groups, group))),
  }
}

export function expiredNotices(exemptions: readonly Exemption[], site: Site): Notice[] {
  return exemptions.flatMap(({ expires = Infinity }, position) =>
    expires > Date.now()
      ? []
      : { message: 'This exemption has expired.', position: site.at(position, 'expires').position },
  )
}

function expiry(written: string): number {
  return Date.parse(written) + (written.includes('T') ? 0 : DAY_MILLISECONDS)
}

/** The API server makes a name from `generateName` between the two webhooks, and both must be exempt or neither. */
function namesIn({ name, object, oldObject }: AdmissionRequest): string[] {
  const prefix = stringAt(object ?? oldObject, 'metadata', 'generateName')
  const isGenerated = name.length === prefix.length + GENERATED_SUFFIX_LENGTH && name.startsWith(prefix)
  if (name === '') return [prefix]
  return prefix !== '' && isGenerated ? [name, prefix] : [name]
}

/** `*` matches any run of characters. */
export function matchesAny(patterns: readonly string[], text: string): boolean {
  return patterns.some((pattern) => {
    const [head = '', ...middle] = pattern.split('*')
    const tail = middle.pop()
    if (tail === undefined) return text === head
    if (!text.startsWith(head)) return false
    let position = head.length
    for (const piece of middle) {
      const found = text.indexOf(piece, position)
      if (found < 0) return false
      position = found + piece.length
    }
    return text.length - tail.length >= position && text.endsWith(tail)
  })
}
