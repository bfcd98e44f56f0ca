// Builds the image, starts a one-node cluster and takes the chart through its life there: see scenario.js.
//
//   --short   fewer restarts and rotations, one certificate source, and no failure where the machine cannot run a cluster
//   --upgrade in place of that, the way from the last release, which is built from git: see upgrade.js
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { buildImages, IMAGE_TAG, PROJECT, RELEASED_TAG } from './images.js'
import { installMissing, NODE_PROGRAMS, obstacle } from './machine.js'
import { LAST_RELEASE } from '../compat/release.js'
import { LOCATED_VARIABLE, locatePrograms } from '../support/programs.js'
import { runSandboxed } from './sandbox.js'

const { short, upgrade } = parseArgs({ options: { short: { type: 'boolean' }, upgrade: { type: 'boolean' } } }).values

const reason = obstacle()
if (reason !== undefined) {
  console.log(`The cluster test did not run on this machine: ${reason}.`)
  process.exit(short ? 0 : 2)
}
installMissing()

const { paths } = locatePrograms(NODE_PROGRAMS)
const directory = mkdtempSync(join(tmpdir(), 'portcullis-node-'))
const interruption = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interruption.abort())

function buildRelease() {
  const folder = join(directory, RELEASED_TAG)
  execFileSync('git', ['clone', '--quiet', '--no-checkout', PROJECT, folder])
  execFileSync('git', ['checkout', '--quiet', LAST_RELEASE], { cwd: folder })
  execFileSync(process.execPath, ['scripts/set-up.js'], { cwd: folder })
  return folder
}

try {
  console.log('# Building the Dockerfile')
  buildImages(directory, paths.node24, { [IMAGE_TAG]: PROJECT, ...(upgrade && { [RELEASED_TAG]: buildRelease() }) })
  console.log(`# Built after ${Math.round(process.uptime())} s`)
  const scenario = fileURLToPath(new URL(upgrade ? 'upgrade.js' : 'scenario.js', import.meta.url))
  process.exitCode = await runSandboxed([process.execPath, scenario, directory, short ? 'short' : 'full'], {
    directory,
    env: { ...process.env, TMPDIR: directory, [LOCATED_VARIABLE]: JSON.stringify(paths) },
    signal: interruption.signal,
  })
} finally {
  rmSync(directory, { recursive: true, force: true })
}
console.log(`# ${process.exitCode === 0 ? 'Passed' : 'Failed'} after ${Math.round(process.uptime())} s`)
