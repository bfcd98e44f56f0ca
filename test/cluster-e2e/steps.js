// What the scenarios are made of.
import assert from 'node:assert/strict'
import { underLoad } from './load.js'
import { hostNetworkPod } from './samples.js'

export const secondsSince = (start) => `${((performance.now() - start) / 1000).toFixed(1)} s`

export function stepsOn(plane, release) {
  const send = (object) => plane.create(object, { dryRun: true })
  const isPatched = async () => (await send(hostNetworkPod)).body.spec?.dnsPolicy === 'ClusterFirstWithHostNet'

  async function step(title, run) {
    const started = performance.now()
    try {
      const figures = await run()
      console.log(`ok - ${title} (${[figures ?? [], secondsSince(started)].flat().join(', ')})`)
    } catch (error) {
      console.log(`not ok - ${title}\n${error.stack}\n${await release.diagnosis()}`)
      process.exit(1)
    }
  }

  async function withNoFailedCall(work) {
    const { requests, failures, seconds } = await underLoad(plane, work)
    assert.equal(failures.length, 0, `${failures.length} of ${requests} failed:\n${[...new Set(failures)].join('\n')}`)
    assert.ok(requests > seconds, `${requests} requests in ${seconds} s are no load`)
    return `0 of ${requests} requests failed`
  }

  return { send, isPatched, step, withNoFailedCall }
}
