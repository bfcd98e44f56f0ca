import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { EXECUTABLE } from '../../test/support/server.js'
import { pathOf, programPath } from '../contenders.js'
import { atLeast, atMost, figure, median, medianRatio, number } from '../figures.js'
import { deployment, ingress, service, times } from '../objects.js'
import { childrenCpuSeconds } from '../process-usage.js'

// Extra certificates triple the start-up time of Node itself, which would flatter the ratio to it.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined }

/** Seconds of CPU and on the clock for one run. Short commands are repeated, since CPU time comes in 10 ms steps. */
function timeCommand({ command: [path, ...args], repeats = 1 }) {
  const [cpuBefore, began] = [childrenCpuSeconds(), performance.now()]
  for (let n = 0; n < repeats; n++) execFileSync(path, args, { stdio: ['ignore', 'ignore', 'inherit'], env })
  return { cpu: (childrenCpuSeconds() - cpuBefore) / repeats, clock: (performance.now() - began) / 1000 / repeats }
}

export async function measureCheck(scope, { commandRounds }) {
  const directory = mkdtempSync(join(tmpdir(), 'portcullis-bench-'))
  scope.teardown(() => rmSync(directory, { recursive: true }))
  const manifests = (applications) => {
    const objects = times(applications, (n) => [deployment(n), service(2 * n), ingress(2 * n)]).flat()
    const file = join(directory, `${applications}.yaml`)
    writeFileSync(file, objects.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n'))
    return file
  }
  const check = (file) => [process.execPath, EXECUTABLE, 'check', file]
  const medium = manifests(700)
  const runs = {
    node: { name: '`node -e 0`', command: [process.execPath, '-e', '0'], repeats: 10 },
    one: { name: '`check`, one file', command: check(manifests(1)), repeats: 2 },
    own: {
      name: '`check`, one file, with `--policies` and `--config`',
      command: [...check(manifests(1)), '--policies', pathOf('own-policies'), '--config', pathOf('config.yaml')],
      repeats: 2,
    },
    medium: { name: '`check`, 2,100 objects', command: check(medium) },
    conftest: {
      name: 'conftest, 2,100 objects',
      command: [programPath('conftest'), 'test', '--policy', pathOf('rego/conftest'), medium],
    },
    large: { name: '`check`, 21,000 objects', command: check(manifests(7000)) },
  }
  const timings = times(commandRounds, () =>
    Object.fromEntries(Object.entries(runs).map(([key, run]) => [key, timeCommand(run)])),
  )
  const series = (key, measure) => timings.map((round) => round[key][measure])
  const ratio = (a, b, measure) => medianRatio(series(a, measure), series(b, measure))
  return [
    ...Object.entries(runs).map(([key, { name }]) =>
      figure(
        name,
        `${number(median(series(key, 'cpu')))} CPU-s; ${number(median(series(key, 'clock')))} s on the clock`,
      ),
    ),
    atLeast('`check`, speed against conftest, in CPU time', ratio('conftest', 'medium', 'cpu'), 1),
    atLeast('`check`, speed against conftest, on the clock', ratio('conftest', 'medium', 'clock'), 1),
    atMost('`check`, cost of ten times the objects', ratio('large', 'medium', 'cpu'), 10),
    ...['one', 'own'].flatMap((key) => [
      atMost(`${runs[key].name}, against \`node -e 0\` in CPU time`, ratio(key, 'node', 'cpu'), 20),
      atMost(`${runs[key].name}, against \`node -e 0\` on the clock`, ratio(key, 'node', 'clock'), 20),
    ]),
  ]
}
