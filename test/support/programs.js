// Finds the programs that tests run: on PATH if the version there will do, else installed from conda-forge.
import { spawnSync } from 'node:child_process'
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
} from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const INSTALL_DIRECTORY = process.env.PORTCULLIS_TEST_TOOLS ?? fileURLToPath(new URL('../../.tools', import.meta.url))

// scripts/test.js looks once and hands its result to every test file in this variable.
export const LOCATED_VARIABLE = 'PORTCULLIS_TEST_PROGRAMS'

// Tests compare Portcullis with the API server's own behaviour, so the server's minor version is fixed.
export const MODELLED_MINOR = 34
const KUBERNETES = process.env.PORTCULLIS_TEST_KUBERNETES ?? `1.${MODELLED_MINOR}`
export const KUBERNETES_MINOR = Number(KUBERNETES.split('.')[1])

const kubernetesServer = {
  conda: `kubernetes-server=${KUBERNETES}`,
  ask: ['--version'],
  accept: RegExp(`v${KUBERNETES}\\.`),
}
const kubernetesNode = { ...kubernetesServer, conda: `kubernetes-node=${KUBERNETES}` }
const kubectlMinors = [-1, 0, 1].map((skew) => KUBERNETES_MINOR + skew).join('|')

const PROGRAMS = {
  etcd: { conda: 'etcd', ask: ['--version'], accept: /Version: 3\.([4-9]|\d\d)\./ },
  'kube-apiserver': kubernetesServer,
  'kube-controller-manager': kubernetesServer,
  'kube-scheduler': kubernetesServer,
  // kubectl supports one minor version of skew. A vendor's suffix marks a dispatcher that runs some other kubectl.
  kubectl: {
    conda: `kubernetes-client=${KUBERNETES}`,
    ask: ['version', '--client'],
    accept: RegExp(String.raw`Client Version: v1\.(${kubectlMinors})\.\d+(?![\w.+-]*dispatcher)\b`),
  },
  kubelet: kubernetesNode,
  'kube-proxy': kubernetesNode,
  helm: { conda: 'kubernetes-helm=4', ask: ['version', '--short'], accept: /^v4\./ },
  helm3: { conda: 'kubernetes-helm=3', file: 'helm', ask: ['version', '--short'], accept: /^v3\./ },
  // conda-forge has none; Debian 12 has it in the package prometheus.
  promtool: { ask: ['--version'], accept: /promtool/ },
  // Debian's, which .ci/run unpacks. It prints its version on standard error.
  nginx: { ask: ['-v'], accept: /nginx version/ },
  // The departures that test/routing lists are this release's.
  traefik: { conda: 'traefik=3.7.1', ask: ['version'], accept: /Version:\s+v?3\.7\.1\b/ },
  node24: { conda: 'nodejs=24', file: 'node', ask: ['--version'], accept: /^v24\./ },
  opa: { conda: 'opa', ask: ['version'], accept: /Version: 1\./ },
  conftest: { conda: 'conftest', ask: ['--version'], accept: /Conftest/ },
}

export const CONTROL_PLANE_PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl']

const located = JSON.parse(process.env[LOCATED_VARIABLE] ?? '{}')

/**
 * `paths` maps each name to an executable. If one cannot be had, `skip` is the reason, for tap's option of that name;
 * with CI=true that is an error instead.
 */
export function locatePrograms(names) {
  const unsought = names.filter((name) => !(name in located))
  for (const name of unsought) located[name] = search(name)
  const absent = unsought.filter((name) => located[name] === null)
  // A second version of a program cannot share a prefix with the first.
  install(absent.filter((name) => PROGRAMS[name].file === undefined))
  install(absent.filter((name) => PROGRAMS[name].file !== undefined))
  for (const name of absent) located[name] = search(name)

  const missing = names.filter((name) => located[name] === null)
  const skip =
    missing.length > 0 &&
    `needs ${missing.join(', ')}: no fitting version is on PATH, and none could be installed with micromamba, mamba or conda`
  if (skip && process.env.CI === 'true') throw new Error(`CI may not skip tests, and this one ${skip}`)
  return { paths: Object.fromEntries(names.map((name) => [name, located[name]])), skip }
}

function search(name) {
  const { ask, accept, file = name } = PROGRAMS[name]
  const prefixes = existsSync(INSTALL_DIRECTORY) ? readdirSync(INSTALL_DIRECTORY) : []
  const installed = prefixes
    .filter((entry) => !entry.startsWith('.'))
    .map((entry) => join(INSTALL_DIRECTORY, entry, 'bin'))
  const fits = (path) =>
    !isScript(path) && accept.test(spawnSync(path, ask, { timeout: 30_000 }).output?.join('') ?? '')
  return executablesNamed(file, [...pathDirectories(), ...installed]).find(fits) ?? null
}

function pathDirectories() {
  return (process.env.PATH ?? '').split(delimiter).filter(Boolean)
}

function executablesNamed(name, directories) {
  return directories
    .map((directory) => join(directory, name))
    .filter((path) => {
      try {
        accessSync(path, constants.X_OK)
        return true
      } catch {
        return false
      }
    })
}

// A wrapper script may add arguments of its own, such as another cluster's kubeconfig.
function isScript(path) {
  const start = Buffer.alloc(2)
  const file = openSync(path, 'r')
  readSync(file, start)
  closeSync(file)
  return start.toString() === '#!'
}

function install(names) {
  const [installer] = ['micromamba', 'mamba', 'conda'].flatMap((name) => executablesNamed(name, pathDirectories()))
  const packages = [...new Set(names.flatMap((name) => PROGRAMS[name].conda ?? []))]
  if (installer === undefined || packages.length === 0) return
  console.error(`Installing ${packages.join(', ')} from conda-forge into ${INSTALL_DIRECTORY}`)

  // Renamed when whole, so that an interrupted or concurrent installation is never mistaken for a finished one.
  const unfinished = join(INSTALL_DIRECTORY, `.${process.pid}`)
  mkdirSync(INSTALL_DIRECTORY, { recursive: true })
  const { status } = spawnSync(
    installer,
    ['create', '--yes', '--quiet', '--prefix', unfinished, '--override-channels', '-c', 'conda-forge', ...packages],
    { stdio: ['ignore', process.stderr, process.stderr] },
  )
  if (status === 0) renameSync(unfinished, join(INSTALL_DIRECTORY, `${names[0]}-${Date.now()}`))
  else rmSync(unfinished, { recursive: true, force: true })
}
