import type { Enforcement } from '../audit/enforcement.js'
import { counted } from './wording.js'

export const ENFORCEMENT_QUESTION = 'Safe to enforce?'

const VERDICTS = { denies: 'No', unknown: 'Cannot tell', patches: 'Yes, with patches', safe: 'Yes' }

export function enforcementVerdict({ answer }: Enforcement): string {
  return VERDICTS[answer]
}

/** Each group of objects, with its heading. */
export function enforcementEffects({ wouldDeny, wouldPatch }: Enforcement): [string, Enforcement['wouldDeny']][] {
  return Object.entries({ deny: wouldDeny, patch: wouldPatch })
    .filter(([, objects]) => objects.length > 0)
    .map(([verb, objects]) => [`Would ${verb} ${counted(objects.length, 'object')}`, objects])
}

export function safePoliciesSentence(count: number, isAll: boolean): string {
  const subject = count === 1 ? 'policy' : `${count} policies`
  return `The ${isAll ? '' : 'other '}${subject} in dry-run would deny and patch nothing that is stored.`
}
