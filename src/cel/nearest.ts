import { distance } from 'fastest-levenshtein'

// No name in Kubernetes is longer, and the distance is quadratic.
const MAX_NAME_LENGTH = 317

/** The candidate that `name` is most likely a slip for, if any is close enough. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return undefined
  const lowerName = name.toLowerCase()
  let best: string | undefined
  let bestDistance = Math.max(2, Math.floor(name.length / 3)) + 1
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= bestDistance) continue
    const candidateDistance = distance(lowerName, candidate.toLowerCase())
    if (candidateDistance < bestDistance && candidateDistance < name.length) {
      best = candidate
      bestDistance = candidateDistance
    }
  }
  return best
}

/** A sentence to append to an error, or nothing. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  return hintAt(nearest(name, candidates))
}

/** The same for a name that lacks its qualifier, as `greatest` lacks `math.`. */
export function qualifiedHint(name: string, candidates: readonly string[]): string {
  return hintAt(candidates.find((candidate) => candidate.endsWith(`.${name}`)))
}

/** The same for a name that is cut short, if it is the start of only one candidate. */
export function completionHint(name: string, candidates: readonly string[]): string {
  const [only, ...others] = new Set(candidates.filter((candidate) => candidate.startsWith(name)))
  return others.length === 0 ? hintAt(only) : ''
}

function hintAt(candidate: string | undefined): string {
  return candidate === undefined ? '' : ` Did you mean "${candidate}"?`
}
