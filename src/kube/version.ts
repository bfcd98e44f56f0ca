/** Major, minor and patch, or as many of them as were written. */
export type Version = readonly number[]

export interface VersionRange {
  readonly lowest: Version
  readonly highest: Version
}

// Nine digits keep every part an exact number.
const VERSION = /^v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:[-+].*)?$/
const RELEASE = /(?<![\d.])\d{1,9}\.\d{1,9}\.\d{1,9}(?![\d.])/

/** A suffix is dropped: in `v1.30.2-gke.1` or `v1.30.2+k3s1` it names a vendor's build, not a pre-release. */
export function parseVersion(text: string): Version | undefined {
  return VERSION.exec(text)?.[1]?.split('.').map(Number)
}

/** `1.32.0` for `1.32`, `v1.32.0` or `v1.32.0-eks-5ca49cb`; undefined for what is no version of Kubernetes. */
export function plainVersion(text: string): string | undefined {
  const [major, minor, patch = 0] = parseVersion(text) ?? []
  return minor === undefined ? undefined : [major, minor, patch].join('.')
}

/** The first `major.minor.patch` in a text such as an image tag, or ''. */
export function releaseIn(text: string): string {
  return RELEASE.exec(text)?.[0] ?? ''
}

/** `a..b`, `a..`, `..b` or just `a`. */
export function parseRange(text: string): VersionRange | undefined {
  const bounds = text.split('..').map((bound) => (bound === '' ? [] : parseVersion(bound)))
  const [lowest, highest] = bounds.length === 1 ? [bounds[0], bounds[0]] : bounds
  return text === '' || bounds.length > 2 || !lowest || !highest ? undefined : { lowest, highest }
}

/** Bounds are inclusive and only as exact as they are written, so `..1.21` holds 1.21.14. */
export function inRange(version: Version, range: VersionRange): boolean {
  return compareToBound(version, range.lowest) >= 0 && compareToBound(version, range.highest) <= 0
}

function compareToBound(version: Version, bound: Version): number {
  for (const [position, part] of bound.entries()) {
    const difference = (version[position] ?? 0) - part
    if (difference !== 0) return difference
  }
  return 0
}
