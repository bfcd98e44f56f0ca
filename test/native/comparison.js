// Gives the same policies, state and requests to a real API server and to Portcullis, and notes where they differ.
import { isDeepStrictEqual } from 'node:util'
import { allWithDefaults } from '#dist/kube/defaults.js'
import { kindsWith } from '#dist/kube/kinds.js'
import { offlineView } from '#dist/cluster/offline-view.js'
import { evaluate } from '#dist/engine/evaluate.js'
import { creationOf } from '#dist/kube/admission-request.js'
import { collectionPath, objectPath } from '../support/control-plane.js'
import { eventually } from '../support/eventually.js'
import { boundByLabel, configMap, load } from './documents.js'

const ADMIN = { username: 'admin', uid: 'admin', groups: ['system:masters', 'system:authenticated'] }
const DENIAL = /ValidatingAdmissionPolicy '([^']*)'(?: with binding '([^']*)')? denied request: (.*)$/s
const WARNING = /^Validation failed for ValidatingAdmissionPolicy '([^']*)' with binding '([^']*)': (.*)$/s
const POLICY_API = '/apis/admissionregistration.k8s.io/v1'

let sentinelCount = 0

export class Comparison {
  differences = []
  counts = { requests: 0, denied: 0, warned: 0 }

  constructor(plane, policies, state) {
    this.plane = plane
    this.policies = policies
    this.kinds = kindsWith(policies.kinds, state)
    // As --state gives them one.
    const stored = state.map((object) => ({ ...object, metadata: { uid: 'state', ...object.metadata } }))
    this.view = offlineView(policies.needs, this.kinds, allWithDefaults(stored, this.kinds, 'default'), {
      complete: true,
    })
  }

  /** Replaces the server's policies. `state` must be in the cluster already. */
  static async start(plane, documents, state = []) {
    await plane.request('DELETE', `${POLICY_API}/validatingadmissionpolicybindings`)
    await plane.request('DELETE', `${POLICY_API}/validatingadmissionpolicies`)
    // The server takes policies in the order of their making, so once the last one acts, all do.
    const sentinel = `sentinel-${sentinelCount++}`
    for (const document of [...documents, ...boundByLabel(sentinel, { validations: [{ expression: 'false' }] })]) {
      const { ok, body } = await plane.create(document)
      if (!ok) throw new Error(body.message)
    }
    await eventually('the policies are in force', async () => {
      const { body } = await plane.create(configMap({ case: sentinel }), { dryRun: true })
      return body.message?.includes(sentinel)
    })
    return new Comparison(plane, load(documents), state)
  }

  /** `normalize` takes from a message what the two sides need not agree on. */
  async compare({ operation = 'CREATE', object = null, oldObject = null }, normalize = (message) => message) {
    const response = await this.#askServer(operation, object ?? oldObject)
    const findings = this.#askPortcullis(operation, object, oldObject)
    const line = (policy, binding = policy, message) => `${policy} ${binding}: ${normalize(message)}`
    const linesOf = (outcome) =>
      findings.filter((one) => one.outcome === outcome).map(({ policy, rule, message }) => line(policy, rule, message))

    const denial = DENIAL.exec(response.body.message ?? '')
    if (!response.ok && denial === null) throw new Error(response.body.message)
    const theirs = {
      denial: denial === null ? undefined : line(...denial.slice(1)),
      warnings: response.warnings
        .flatMap((text) => (WARNING.test(text) ? line(...WARNING.exec(text).slice(1)) : []))
        .sort(),
    }
    // The server tells only its first denial, and takes bindings and parameters in no fixed order.
    const denials = linesOf('denied')
    const ours = {
      denial: denials.find((one) => one === theirs.denial) ?? denials[0],
      warnings: linesOf('warned').sort(),
    }
    this.counts.requests++
    this.counts.denied += Number(denial !== null)
    this.counts.warned += Number(theirs.warnings.length > 0)
    if (!isDeepStrictEqual(ours, theirs))
      this.differences.push({ operation, object: object ?? oldObject, ours, theirs })
  }

  #askServer(operation, object) {
    if (operation === 'CREATE') return this.plane.request('POST', `${collectionPath(object)}?dryRun=All`, object)
    const path = `${objectPath(object)}?dryRun=All`
    return operation === 'UPDATE' ? this.plane.request('PUT', path, object) : this.plane.request('DELETE', path)
  }

  #askPortcullis(operation, written, oldWritten) {
    const [object, oldObject] = [written, oldWritten].map(
      (one) => one && allWithDefaults([one], this.kinds, 'default')[0],
    )
    const subject = object ?? oldObject
    const request = {
      ...creationOf(subject, this.kinds.of(subject)),
      operation,
      object,
      oldObject,
      userInfo: ADMIN,
      dryRun: true,
    }
    const { findings, errors } = evaluate(request, this.policies, this.view, { stage: 'both', now: 0 })
    const failure = errors.find(({ ignored }) => !ignored)
    if (failure) throw new Error(failure.message)
    return findings
  }
}
