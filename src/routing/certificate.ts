import { coversHost, readCertificates } from '../kube/certificate.js'
import { objectAt, stringAt } from '../kube/object.js'
import type { Inventory } from './inventory.js'
import type { Step } from './route.js'

export interface ServedCertificate {
  readonly problem: '' | 'unseen' | 'missing' | 'incomplete' | 'other-name' | 'expired'
  /** A sentence. */
  readonly text: string
}

/** The first that is good, or else the first that may be. */
export function fittingAmong(found: readonly ServedCertificate[]): Pick<Step, 'state' | 'text'> | undefined {
  const fitting = found.find(({ problem }) => problem === '') ?? found.find(({ problem }) => problem === 'unseen')
  return fitting && { state: fitting.problem === '' ? 'ok' : 'unseen', text: fitting.text }
}

/** What a client that asks for a host makes of the certificate in a Secret. */
export function certificateIn(namespace: string, name: string, host: string, inventory: Inventory): ServedCertificate {
  const title = `Secret ${namespace}/${name}`
  const secret = inventory.get('Secret', namespace, name)
  if (secret === undefined) {
    return inventory.lacks('Secret', namespace, name)
      ? { problem: 'missing', text: `There is no ${title}.` }
      : { problem: 'unseen', text: `${title}, which is not in sight.` }
  }
  const absent = ['tls.crt', 'tls.key'].filter((key) => !Object.hasOwn(objectAt(secret, 'data'), key))
  if (absent.length > 0) return { problem: 'incomplete', text: `${title} lacks ${absent.join(' and ')}.` }
  const [leaf] = readCertificates(stringAt(secret, 'data', 'tls.crt'))
  if (leaf === undefined) return { problem: 'unseen', text: `${title}, whose certificate cannot be read.` }

  const names = [...(leaf.dnsNames.length > 0 ? leaf.dnsNames : [leaf.commonName]), ...leaf.ipAddresses]
  const covering = names.find((one) => coversHost(one, host))
  const lastDay = leaf.notAfter.slice(0, 'yyyy-mm-dd'.length)
  if (covering === undefined)
    return { problem: 'other-name', text: `${title} is for ${names.join(', ')}, not ${host}.` }
  if (Date.parse(leaf.notAfter) < Date.now()) return { problem: 'expired', text: `${title} expired on ${lastDay}.` }
  return { problem: '', text: `${title}, for ${covering}, valid until ${lastDay}.` }
}
