// The certificate of a listener, and whether it asks the client for one.
import { child, listAt, objectAt, stringAt, type Json, type KubeObject } from '../../kube/object.js'
import { certificateIn, fittingAmong, type ServedCertificate } from '../certificate.js'
import type { Inventory } from '../inventory.js'
import { labelOf, type Control, type Step, type Subject } from '../route.js'
import { portOf, protocolOf } from './listeners.js'
import { mayRefer, targetOfReference } from './references.js'

export function certificateStep(listener: Json, owner: Subject, host: string, inventory: Inventory): Step {
  const subjects = [owner, { object: owner.object, path: ['metadata'] }]
  const step = (state: Step['state'], text: string): Step => ({ hop: 'certificate', state, text, subjects })
  if (stringAt(listener, 'tls', 'mode') === 'Passthrough')
    return step('ok', 'TLS is passed on, so the backend brings its own.')
  if (Object.keys(objectAt(listener, 'tls', 'options')).some((key) => /certificate-arn|pre-shared-certs/.test(key)))
    return step('unseen', 'An option of the listener names it.')
  const references = listAt(listener, 'tls', 'certificateRefs')
  if (references.length === 0) return step('caution', 'The listener names none, so the implementation must bring one.')

  const found = references.map((reference) => certificateAt(owner.object, reference, host, inventory))
  const unusable = found.find(({ problem }) => problem === 'missing' || problem === 'incomplete')
  if (unusable !== undefined) return step('fails', `${unusable.text} The listener does not serve without it.`)
  const fitting = fittingAmong(found)
  return fitting
    ? step(fitting.state, fitting.text)
    : step('caution', `${found.map(({ text }) => text).join(' ')} Browsers will warn.`)
}

function certificateAt(owner: KubeObject, reference: Json, host: string, inventory: Inventory): ServedCertificate {
  const target = targetOfReference(owner, reference, 'Secret')
  const title = `${target.kind} ${target.namespace}/${target.name}`
  if (target.group !== '') return { problem: 'unseen', text: `${title}, which is not in sight.` }
  if (target.kind !== 'Secret') return { problem: 'missing', text: `${title} is no Secret.` }
  if (inventory.sees('ReferenceGrant') && !mayRefer(owner, target, inventory.in(target.namespace, 'ReferenceGrant'))) {
    return { problem: 'missing', text: `No ReferenceGrant lets ${labelOf(owner)} use ${title}.` }
  }
  return certificateIn(target.namespace, target.name, host, inventory)
}

/** The settings for a port replace the default ones. */
export function clientCertificateControls(gateway: KubeObject, listener: Json): Control[] {
  const frontend = objectAt(gateway, 'spec', 'tls', 'frontend')
  const ofPort = listAt(frontend, 'perPort').find((one) => child(one, 'port') === portOf(listener))
  const validation = child(ofPort === undefined ? frontend.default : child(ofPort, 'tls'), 'validation')
  const isAsked = validation !== undefined && child(validation, 'mode') !== 'AllowInsecureFallback'
  return isAsked && protocolOf(listener) === 'HTTPS' ? [['client-certificate', "the Gateway's tls.frontend"]] : []
}
