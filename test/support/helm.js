import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { parseAllDocuments } from 'yaml'
import { locatePrograms } from './programs.js'
import { EXECUTABLE } from './server.js'
import { runProgram } from './run-program.js'

export const CHART = fileURLToPath(new URL('../../charts/portcullis', import.meta.url))

/** The release that tests install, in a namespace of the same name. */
export const RELEASE = 'portcullis'

/**
 * Runs `helm` (4) or `helm3` against the control plane, or against no cluster at all. `input` is what `--values=-`
 * reads. Resolves with `{ code, stdout, stderr }` whatever the exit code.
 */
export function runHelm(program, args, { plane, input = '' } = {}) {
  const { paths } = locatePrograms([program])
  const env = { ...process.env, KUBECONFIG: plane?.kubeconfig ?? '/dev/null', KUBERNETES_SERVICE_HOST: undefined }
  if (plane !== undefined) env.KUBECACHEDIR = `${plane.directory}/cache`
  const text = typeof input === 'string' ? input : JSON.stringify(input)
  return runProgram(paths[program], [`--namespace=${RELEASE}`, ...args], { env, input: text })
}

/** Like `runHelm`, but resolves with the output and throws on failure. */
export async function helm(program, args, options) {
  const { code, stdout, stderr } = await runHelm(program, args, options)
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stderr}${stdout}`)
  return stdout
}

/**
 * The chart's objects for these values (an object, or YAML). `one(kind)` gives the first of a kind that is not the
 * audit's, and `ofAudit(kind)` the audit's.
 */
export async function render(values = {}, { program = 'helm', args = ['--skip-tests'], release = RELEASE } = {}) {
  const text = await helm(program, ['template', release, CHART, '--values=-', ...args], { input: values })
  const objects = parseAllDocuments(text, { version: '1.1' }).flatMap((document) => document.toJS() ?? [])
  const isAudits = ({ metadata }) => metadata.labels['app.kubernetes.io/component'] === 'audit'
  const one = (kind) => objects.find((object) => object.kind === kind && !isAudits(object))
  const ofAudit = (kind) => objects.find((object) => object.kind === kind && isAudits(object))
  return { text, objects, one, ofAudit }
}

/** The output of `portcullis helm-values`. */
export function helmValues(...args) {
  return execFileSync(process.execPath, [EXECUTABLE, 'helm-values', ...args], { encoding: 'utf8', stdio: 'pipe' })
}
