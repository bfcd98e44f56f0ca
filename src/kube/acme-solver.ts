// How cert-manager chooses among the solvers of an ACME issuer, as its pkg/util/solverpicker does.
import { child, isJsonObject, listAt, objectAt, type Json, type JsonObject } from './object.js'
import { hasLabels } from './selector.js'

/** How closely a selector fits a name. The fields are in order of precedence. */
interface Fit {
  readonly listsName: boolean
  /** The length of the longest zone that holds the name; 0 without zones. */
  readonly zoneLength: number
  readonly labelCount: number
}

/** The solver whose selector fits best, and of equals the first. `labels` are those of the Certificate. */
export function acmeSolverFor(solvers: readonly Json[], name: string, labels: JsonObject): Json | undefined {
  const dottedName = `.${name.toLowerCase()}`
  let best: { readonly solver: Json; readonly fit: Fit } | undefined
  for (const solver of solvers) {
    const fit = canProve(solver, name) ? fitOf(objectAt(solver, 'selector'), name, dottedName, labels) : undefined
    if (fit !== undefined && (best === undefined || isCloser(fit, best.fit))) best = { solver, fit }
  }
  return best?.solver
}

/** An ACME server offers no HTTP-01 challenge for a wildcard. */
function canProve(solver: Json, name: string): boolean {
  return isJsonObject(child(solver, 'dns01')) || (isJsonObject(child(solver, 'http01')) && !name.startsWith('*.'))
}

/** Every part of a selector must hold. Names are compared exactly, and zones whatever their case. */
function fitOf(selector: JsonObject, name: string, dottedName: string, labels: JsonObject): Fit | undefined {
  const names = listAt(selector, 'dnsNames')
  if (names.length > 0 && !names.includes(name)) return undefined
  const zones = listAt(selector, 'dnsZones')
  const zoneLength = zones.reduce<number>(
    (longest, zone) =>
      typeof zone === 'string' && zone.length > longest && dottedName.endsWith(`.${zone.toLowerCase()}`)
        ? zone.length
        : longest,
    0,
  )
  if (zones.length > 0 && zoneLength === 0) return undefined
  const wanted = objectAt(selector, 'matchLabels')
  if (!hasLabels(labels, wanted)) return undefined
  return { listsName: names.length > 0, zoneLength, labelCount: Object.keys(wanted).length }
}

function isCloser(fit: Fit, other: Fit): boolean {
  if (fit.listsName !== other.listsName) return fit.listsName
  return fit.zoneLength === other.zoneLength ? fit.labelCount > other.labelCount : fit.zoneLength > other.zoneLength
}
