// Which of one proxy's paths gets the requests that a path of another gets today. It runs no regular expression.
import { groupBy } from '../kube/group-by.js'
import type { Charge } from '../cel/meter.js'
import { child, stringAt, type Json } from '../kube/object.js'

const CHARACTERS_PER_STEP = 16
// What a pattern may end in and still take all that lies below its start.
const OPEN_ENDINGS = ['(/|$)', '(.*)', '(.+)', '.*', '/?', '/', '$']
// No path holds this character, so a segment of it is taken by prefixes alone.
const OTHER_SEGMENT = '/\0'

export type Handover = { readonly from: Json; readonly to: Json; readonly isSamePath: boolean }

interface Claim {
  readonly written: Json
  readonly stem: string
}

/** Each path is `{path, exact}`. One that `isPartial` takes only some requests, and leaves the rest to the next. */
export function handoversBetween(before: readonly Json[], after: readonly Json[], charge: Charge): Handover[] {
  const [old, current] = [claimsOf(before), claimsOf(after)]
  const stems = new Set([...old.keys(), ...current.keys()])
  return [...stems]
    .flatMap((stem) => [stem, stem + OTHER_SEGMENT])
    .flatMap((path) => {
      const takers = winnersAt(path, current, charge)
      return winnersAt(path, old, charge).flatMap((from) => {
        charge(takers.length)
        return takers.map((to) => ({ from: from.written, to: to.written, isSamePath: from.stem === to.stem }))
      })
    })
}

function claimsOf(paths: readonly Json[]): ReadonlyMap<string, readonly Claim[]> {
  const claims = paths.map((written) => ({ written, stem: stemOf(stringAt(written, 'path')) }))
  return groupBy(claims, ({ stem }) => stem)
}

/** A path without the ending of a pattern or a last slash, and then each that lies above it. The root's is ''. */
export function stemsOf(path: string, charge: Charge): string[] {
  return [...upwardsFrom(stemOf(path), charge)]
}

function* upwardsFrom(path: string, charge: Charge): Generator<string> {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    charge(1 + Math.floor(end / CHARACTERS_PER_STEP))
    yield path.slice(0, end)
  }
  yield ''
}

export function stemOf(path: string): string {
  let stem = path.replace(/^(\(\?i\))?\^?/, '')
  for (;;) {
    const ending = OPEN_ENDINGS.find((one) => stem.endsWith(one))
    if (ending === undefined) return stem
    stem = stem.slice(0, -ending.length)
  }
}

function winnersAt(path: string, claims: ReadonlyMap<string, readonly Claim[]>, charge: Charge): Claim[] {
  const isExact = ({ written }: Claim): boolean => child(written, 'exact') === true
  const winners = (claims.get(path) ?? []).filter(isExact)
  for (const stem of upwardsFrom(path, charge)) {
    if (winners.some(({ written }) => child(written, 'isPartial') !== true)) break
    winners.push(...(claims.get(stem) ?? []).filter((claim) => !isExact(claim)))
    charge(winners.length)
  }
  return winners
}
