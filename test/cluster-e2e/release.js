// The chart as installed on the test node, and what an operator does with it.
import { spawn } from 'node:child_process'
import { readSecret } from '#dist/certificates/stored-certificates.js'
import { eventually } from '../support/eventually.js'
import { CHART, helm, RELEASE } from '../support/helm.js'
import { locatePrograms } from '../support/programs.js'
import { IMAGE_REPOSITORY, IMAGE_TAG } from './images.js'

// Generous, for a machine that is busy with other work.
const TIMEOUT = '--timeout=5m'
const OWN_OBJECTS = `--selector=app.kubernetes.io/instance=${RELEASE}`

const isStaying = ({ metadata }) => metadata.deletionTimestamp === undefined

export class Release {
  constructor(plane) {
    this.plane = plane
  }

  helm(args, input) {
    return helm('helm', args, { plane: this.plane, input })
  }

  async kubectl(...args) {
    const { code, stdout, stderr } = await this.plane.kubectl([`--namespace=${RELEASE}`, ...args])
    if (code !== 0) throw new Error(`kubectl ${args.join(' ')} failed: ${stderr}`)
    return stdout
  }

  install({ chart = CHART, tag = IMAGE_TAG, values = {} } = {}) {
    const image = { repository: IMAGE_REPOSITORY, tag }
    return this.helm(['install', RELEASE, chart, '--values=-', '--wait', TIMEOUT], { image, ...values })
  }

  startUpgrade(values, ...flags) {
    return this.helm(['upgrade', RELEASE, CHART, '--reset-then-reuse-values', '--values=-', ...flags], values)
  }

  /** Resolves when only pods of the new release are left. */
  async upgrade(values, ...flags) {
    await this.startUpgrade(values, ...flags)
    await this.rolledOut()
  }

  async revision() {
    return JSON.parse(await this.helm(['status', RELEASE, '--output=json'])).version
  }

  async rollBackTo(revision) {
    await this.helm(['rollback', RELEASE, String(revision)])
    await this.rolledOut()
  }

  async restart() {
    await this.kubectl('rollout', 'restart', `deployment/${RELEASE}`)
    await this.rolledOut()
  }

  async rolledOut() {
    await this.kubectl('rollout', 'status', `deployment/${RELEASE}`, TIMEOUT)
    await eventually('the old pods are gone', async () => (await this.pods()).every(isStaying))
  }

  test() {
    return this.helm(['test', RELEASE, '--logs', TIMEOUT])
  }

  async pods(component = 'webhook') {
    const path = `/api/v1/namespaces/${RELEASE}/pods?labelSelector=app.kubernetes.io/component%3D${component}`
    return (await this.plane.request('GET', path)).body.items
  }

  auditEvents() {
    return this.kubectl('get', 'events', '--all-namespaces', '--field-selector=reason=PolicyViolation')
  }

  /** The audit's findings as JSON text, reached as the notes say. */
  async auditReport() {
    const args = [`--kubeconfig=${this.plane.kubeconfig}`, `--namespace=${RELEASE}`, 'port-forward']
    const { paths } = locatePrograms(['kubectl'])
    const forward = spawn(paths.kubectl, [...args, `deployment/${RELEASE}-audit`, '8080'], { stdio: 'ignore' })
    try {
      return await eventually('the page answers', async () => (await fetch('http://127.0.0.1:8080/report.json')).text())
    } finally {
      forward.kill()
    }
  }

  /** Resolves when every pod has logged that it serves the certificate. */
  async serves({ serialNumber }) {
    // A change to a Pod has the kubelet refresh its volumes now, rather than in a minute or so.
    const names = (await this.pods()).map(({ metadata }) => metadata.name)
    await eventually('the pods serve the certificate', async () => {
      await this.kubectl('annotate', '--overwrite', 'pods', ...names, `refreshed=${Date.now()}`)
      const logs = await Promise.all(names.map((name) => this.kubectl('logs', name)))
      return logs.every((log) => log.includes(serialNumber))
    })
  }

  async certificates() {
    return readSecret((await this.plane.request('GET', `/api/v1/namespaces/${RELEASE}/secrets/${RELEASE}-tls`)).body)
  }

  /** Every object of any kind that has the release's name, labels or namespace, as `kind/name`. */
  async objects() {
    const listable = await this.kubectl('api-resources', '--verbs=list', '--output=name')
    const kinds = listable.split('\n').filter((kind) => kind !== '' && !/^(events|componentstatuses)\b/.test(kind))
    const { items } = JSON.parse(await this.kubectl('get', kinds.join(), '--all-namespaces', '--output=json'))
    return items
      .filter(({ metadata: { name, namespace, labels } }) =>
        JSON.stringify([name, namespace, labels]).includes(RELEASE),
      )
      .map(({ kind, metadata }) => `${kind}/${metadata.name}`)
      .sort()
  }

  /** For a failed step. */
  async diagnosis() {
    const commands = [
      ['get', 'pods', '--output=wide'],
      ['events', '--types=Warning'],
      ['logs', OWN_OBJECTS, '--prefix', '--tail=20'],
    ]
    const outputs = await Promise.all(commands.map((args) => this.kubectl(...args).catch(String)))
    return outputs.join('\n')
  }
}
