import { namespaceOf } from '../../kube/object.js'
import { certificateIn, fittingAmong } from '../certificate.js'
import type { Inventory } from '../inventory.js'
import type { Step } from '../route.js'
import { secretsFor, type Served } from './served.js'

/** Without a fitting certificate, a proxy for Ingresses still answers, under the one that it has for all hosts. */
export function certificateStep(host: string, offers: readonly Served[], inventory: Inventory, fallback = ''): Step {
  const found = offers.flatMap((served) =>
    secretsFor(host, served).map((name) => certificateIn(namespaceOf(served.ingress), name, host, inventory)),
  )
  const subjects = offers.flatMap(({ ingress }) =>
    [['spec', 'tls'], ['metadata']].map((path) => ({ object: ingress, path })),
  )
  const own = fittingAmong(found)
  if (own !== undefined) return { hop: 'certificate', ...own, subjects }
  const expired = found.find(({ problem }) => problem === 'expired')
  if (expired !== undefined) return { hop: 'certificate', state: 'caution', text: expired.text, subjects }

  const [namespace = '', name = ''] = fallback.split('/')
  const standIn = fallback === '' ? undefined : certificateIn(namespace, name, host, inventory)
  const cause = found[0]?.text ?? `No Ingress has one for ${host}.`
  const text = `${cause} The proxy's default one is served${standIn ? `: ${standIn.text}` : ', of which browsers will warn.'}`
  return { hop: 'certificate', state: fittingAmong(standIn ? [standIn] : [])?.state ?? 'caution', text, subjects }
}
