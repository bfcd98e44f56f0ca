// Plain paths, as rules and requests have them.

/** Whether a path is a prefix, or lies below it. A slash at the prefix's end does not count. */
export function isBelow(path: string, prefix: string): boolean {
  const stem = withoutLastSlash(prefix)
  return path.startsWith(stem) && (path.length === stem.length || path[stem.length] === '/')
}

export function withoutLastSlash(path: string): string {
  return path.endsWith('/') ? path.slice(0, -1) : path
}

/** What stands before the first sign of a glob or a regular expression. */
export function plainStartOf(path: string): string {
  return path.replace(/(\.?[*+?]|[([{\\|^$]).*/s, '')
}

/** Why a plain path does not take a request's, if a reader might expect it to; else ''. */
export function nearMiss(rulePath: string, path: string, isExact: boolean): string {
  const stem = withoutLastSlash(rulePath)
  if (plainStartOf(rulePath) !== rulePath) {
    return path.startsWith(withoutLastSlash(plainStartOf(rulePath))) ? 'it is taken literally, not as a pattern' : ''
  }
  if (!path.startsWith(stem)) return path.toLowerCase().startsWith(stem.toLowerCase()) ? 'its case differs' : ''
  return isExact ? 'it is Exact' : 'a prefix matches only whole segments'
}

/** Why a path does not take a request, where there is no nearer reason. */
export const NO_MATCH = 'the path does not match'
