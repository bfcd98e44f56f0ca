import { LARGE, SMALL, startPortcullisWith } from '../contenders.js'
import { atMost, figure, medianRatio, number } from '../figures.js'
import { compare, workload } from '../load.js'
import { ingress, service, times } from '../objects.js'
import { memoryOf } from '../process-usage.js'

const HUGE = Object.fromEntries(Object.entries(LARGE).map(([plural, count]) => [plural, 10 * count]))

const BREAKS = 'This would break Ingress'

const onPort = (port) => (object) => ({
  ...object,
  spec: { ...object.spec, ports: [{ ...object.spec.ports[0], port }] },
})
const update = (object) => ({ operation: 'UPDATE', oldObject: onPort(80)(object) })
const deletion = (oldObject) => ({ operation: 'DELETE', object: null, oldObject })
const STORED_SERVICES = times(50, (n) => service(n))

// Each stored Service is the backend of one Ingress.
const REVIEWS = {
  'New Ingress': [times(50, (n) => ingress(n, `new-${n}`))],
  'New Service': [times(50, (n) => service(n, `new-${n}`))],
  'Service that loses the port of its Ingress': [STORED_SERVICES.map(onPort(81)), { requestFor: update, says: BREAKS }],
  'Deletion of a Service with an Ingress': [STORED_SERVICES, { requestFor: deletion, says: BREAKS }],
}

export const measureScale = (scope, effort) => measure(scope, effort, LARGE, { hasTargets: true })
export const measureTenfoldScale = (scope, effort) => measure(scope, effort, HUGE, { hasTargets: false })

async function measure(scope, effort, counts, { hasTargets }) {
  const size = `${number(counts.ingresses + counts.services + counts.deployments)} objects`
  const limited = hasTargets ? atMost : (name, value, _target, unit = '×') => figure(name, number(value) + unit)
  const small = await startPortcullisWith(scope, SMALL)
  const began = performance.now()
  const large = await startPortcullisWith(scope, counts)
  const rows = [figure(`Start to a complete view, ${size}`, `${number((performance.now() - began) / 1000)} s`)]

  for (const [kind, sent] of Object.entries(REVIEWS)) {
    const loads = { small: workload(small, '/validate', ...sent), large: workload(large, '/validate', ...sent) }
    const results = await compare(loads, effort)
    rows.push(
      figure(`${kind}, /validate, ${size}`, results.large.summary),
      limited(`${kind}, cost with ${size} against 300`, medianRatio(results.small.rates, results.large.rates), 1.3),
    )
  }
  return [
    ...rows,
    figure('Peak resident memory, 300 objects', `${number(memoryOf(small.pid).peak)} MB`),
    limited(`Peak resident memory, ${size}`, memoryOf(large.pid).peak, 300, ' MB'),
  ]
}
