// Times whole commands, side by side.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { EXECUTABLE } from '../test/support/server.js'
import { median, medianRatio } from './figures.js'
import { times } from './objects.js'
import { childrenCpuSeconds } from './process-usage.js'

// Extra certificates triple the start-up time of Node itself, which would flatter the ratio to it.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined }

export function manifestFile(scope, objects) {
  const directory = mkdtempSync(join(tmpdir(), 'portcullis-bench-'))
  scope.teardown(() => rmSync(directory, { recursive: true }))
  const file = join(directory, 'manifests.yaml')
  writeFileSync(file, objects.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n'))
  return file
}

/** Each run has the `args` of portcullis, or a whole `command`. A `measure` is `cpu` or `clock`. */
export function timeCommands(rounds, runs) {
  const timings = times(rounds, () =>
    Object.fromEntries(Object.entries(runs).map(([key, run]) => [key, timeCommand(run)])),
  )
  const series = (key, measure) => timings.map((round) => round[key][measure])
  return {
    secondsOf: (key, measure) => median(series(key, measure)),
    ratio: (a, b, measure) => medianRatio(series(a, measure), series(b, measure)),
  }
}

/** Short commands are repeated, since CPU time comes in 10 ms steps. */
function timeCommand({
  args,
  command: [path, ...rest] = [process.execPath, EXECUTABLE, ...args],
  repeats = 1,
  status = 0,
}) {
  const [cpuBefore, began] = [childrenCpuSeconds(), performance.now()]
  for (let n = 0; n < repeats; n++) {
    const ended = spawnSync(path, rest, { stdio: ['ignore', 'ignore', 'inherit'], env })
    if (ended.status !== status) throw new Error(`${rest.join(' ')} ended with ${ended.status ?? ended.signal}`)
  }
  return { cpu: (childrenCpuSeconds() - cpuBefore) / repeats, clock: (performance.now() - began) / 1000 / repeats }
}
