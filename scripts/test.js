// Runs tap with the given arguments, and ends with one line that counts the assertions.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { CONTROL_PLANE_PROGRAMS, LOCATED_VARIABLE, locatePrograms } from '../test/support/programs.js'

const root = fileURLToPath(new URL('..', import.meta.url))

// Installed here, once, rather than by the first test files at the same time and against their timeouts.
const { paths, skip } = locatePrograms([...CONTROL_PLANE_PROGRAMS, 'helm', 'helm3', 'promtool', 'nginx', 'traefik'])

const tap = join(root, 'node_modules/.bin/tap')
const args = process.argv.slice(2)
const env = { ...process.env, [LOCATED_VARIABLE]: JSON.stringify(paths) }
const { status } = spawnSync(tap, args, { cwd: root, stdio: 'inherit', env })

// Replayed, because tap's reporters show no failure while --output-file is on.
const replay = spawnSync(tap, ['replay', ...args, '--reporter=tap'], {
  cwd: root,
  encoding: 'utf8',
  maxBuffer: Infinity,
})
// tap ends its output with a comment such as `# { total: 6, pass: 4, skip: 2 }`.
const totals = replay.stdout.match(/^# \{ total: .*$/gm)?.at(-1)
const count = (name) => Number(totals?.match(`${name}: (\\d+)`)?.[1] ?? 0)

if (skip) console.log(`Part of the suite was skipped. It ${skip}.`)
// tap can fail without a failed assertion, as when it is given a file that does not exist.
const failed = status === 0 ? 0 : Math.max(count('fail'), 1)
console.log(`${count('pass')} passed, ${failed} failed, ${count('skip') + count('todo')} skipped`)
process.exitCode = status === 0 ? 0 : 1
