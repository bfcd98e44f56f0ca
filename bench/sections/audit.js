import { setTimeout as sleep } from 'node:timers/promises'
import { eventually } from '../../test/support/eventually.js'
import { IMAGE_NODE_ARGS } from '../../test/support/heavy-reviews.js'
import { startAudit } from '../../test/support/server.js'
import { LARGE } from '../contenders.js'
import { atMost, figure, number } from '../figures.js'
import { infrastructure, service } from '../objects.js'
import { cpuSeconds, memoryOf } from '../process-usage.js'
import { startSyntheticApiServer } from '../synthetic-api-server.js'

export async function measureAudit(scope, { restSeconds }) {
  const api = await startSyntheticApiServer(scope, LARGE)
  let began = performance.now()
  const secondsSince = () => (performance.now() - began) / 1000
  const audit = await startAudit(scope, ['--kubeconfig', api.kubeconfig], { nodeArgs: IMAGE_NODE_ARGS })
  const { pid } = audit.process
  const rows = [figure('Audit, start to its first findings, 25,000 objects', `${number(secondsSince())} s`)]

  await sleep(5000)
  const cpuBefore = cpuSeconds(pid)
  await sleep(restSeconds * 1000)
  rows.push(atMost('Audit, CPU at rest', (100 * (cpuSeconds(pid) - cpuBefore)) / restSeconds, 5, '% of a core'))

  const breaking = async (what, deleted, rule, count) => {
    began = performance.now()
    api.emit('DELETED', deleted)
    await eventually(
      what,
      async () => (await audit.metric('portcullis_audit_findings', { namespace: 'team-1', rule })) === count,
    )
    rows.push(atMost(`Audit, until it shows ${what}`, secondsSince(), 30, ' s'))
  }
  await breaking('an Ingress whose Service is deleted', service(2), 'missing-service', 1)
  rows.push(atMost('Audit, peak resident memory', memoryOf(pid).peak, 400, ' MB'))
  const ingressClass = infrastructure().find(({ kind }) => kind === 'IngressClass')
  await breaking('10,000 Ingresses whose class is deleted', ingressClass, 'unserved-class', LARGE.ingresses / 10)
  await audit.get('/')
  return [...rows, atMost('Audit, peak resident memory with those, and their page', memoryOf(pid).peak, 400, ' MB')]
}
