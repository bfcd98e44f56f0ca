import { spend } from '../../cel/meter.js'
import { bool, dyn, int, listOf, mapOf, optionalOf, recordOf, string } from '../../cel/types.js'
import { optionalValue, type Value } from '../../cel/values.js'
import { acmeSolverFor } from '../../kube/acme-solver.js'
import { coversHost, MAX_CERTIFICATES, readCertificates } from '../../kube/certificate.js'
import { listAt, objectAt, type Json, type JsonObject } from '../../kube/object.js'
import type { Builtin } from './builtin.js'

// OpenSSL takes about as long over one certificate as the evaluator over this many steps.
const STEPS_PER_CERTIFICATE = 5000
// Decoding and searching text is native code.
const CHARACTERS_PER_STEP = 64
// So is the search of a list of names.
const NAMES_PER_STEP = 16

const certificate = recordOf('Certificate', {
  subject: string,
  issuer: string,
  commonName: string,
  dnsNames: listOf(string),
  ipAddresses: listOf(string),
  isCA: bool,
  notAfter: string,
  issuedBy: int,
})

function stepsToWeigh(solver: Json): number {
  const selector = objectAt(solver, 'selector')
  const names = Math.ceil(listAt(selector, 'dnsNames').length / NAMES_PER_STEP)
  return 1 + names + listAt(selector, 'dnsZones').length + Object.keys(objectAt(selector, 'matchLabels')).length
}

export const certificateBuiltins: readonly Builtin[] = [
  {
    name: 'certificates',
    usage:
      'certificates(pem) -> list of {subject, issuer, commonName, dnsNames, ipAddresses, isCA, notAfter, issuedBy}',
    summary:
      `The first ${MAX_CERTIFICATES} certificates in PEM text or its base64 form; empty if one cannot be read. ` +
      '`issuedBy` is the index of the first one whose subject is this issuer, or -1. No signature is verified.',
    parameters: [string],
    returns: listOf(certificate),
    run(args, meter) {
      const [text] = args as [string]
      const found = readCertificates(text)
      spend(meter, Math.ceil(text.length / CHARACTERS_PER_STEP) + STEPS_PER_CERTIFICATE * Math.max(found.length, 1))
      return found
    },
  },
  {
    name: 'coversHost',
    usage: 'coversHost(names, host) -> bool',
    summary: 'Whether one of the names stands for the host, ignoring case. `*.` stands for exactly one label.',
    parameters: [listOf(string), string],
    returns: bool,
    run(args, meter) {
      const [names, host] = args as [readonly Value[], string]
      spend(meter, names.length * Math.ceil(host.length / CHARACTERS_PER_STEP))
      return names.some((name) => typeof name === 'string' && coversHost(name, host))
    },
  },
  {
    name: 'acmeSolverFor',
    usage: 'acmeSolverFor(solvers, name, labels) -> optional solver',
    summary:
      'The solver of an ACME issuer that cert-manager chooses for a name, on a Certificate with these labels. A listed ' +
      'name beats a longer zone, which beats more labels, and of equals the first wins. A wildcard needs `dns01`.',
    parameters: [listOf(dyn), string, mapOf(dyn)],
    returns: optionalOf(dyn),
    run(args, meter) {
      const [solvers, name, labels] = args as [readonly Json[], string, JsonObject]
      spend(meter, Math.ceil(name.length / CHARACTERS_PER_STEP))
      for (const solver of solvers) spend(meter, stepsToWeigh(solver))
      const chosen = acmeSolverFor(solvers, name, labels)
      return optionalValue(chosen)
    },
  },
]
