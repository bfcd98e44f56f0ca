// Feeds damaged input to each target for a while, and keeps the smallest input of each distinct failure.
import { randomInt } from 'node:crypto'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Argument, program } from 'commander'
import { celTarget } from './cel.js'
import { loaderTarget } from './loader.js'
import { Mutator } from './mutator.js'
import { reviewTarget } from './review.js'
import { slowTarget } from './slow.js'

const TARGETS = { cel: celTarget, loader: loaderTarget, review: reviewTarget, slow: slowTarget }

// Several times what loading the whole library takes. CPU time, so that a busy machine raises no false alarm.
const MAX_CPU_MICROSECONDS = 5_000_000

program
  .name('npm run fuzz --')
  .description('Exits 1 if an input breaks a target, and saves that input.')
  .addArgument(new Argument('[target...]').choices(Object.keys(TARGETS)))
  .option('--seconds <number>', 'time for each target', Number, 20)
  .option('--seed <text>', 'repeat the inputs of an earlier run', String(randomInt(1e9)))
  .option('--replay <file>', 'run one saved input, in the one target that is named')
  .parse()
const { seconds, seed, replay } = program.opts()
if (!(seconds > 0)) program.error('--seconds must be a positive number')
if (replay && program.args.length !== 1) program.error('--replay needs one target')

async function fuzz(name, target) {
  const failures = new Map()
  let runs = 0
  for (const deadline = Date.now() + seconds * 1000; replay ? runs === 0 : Date.now() < deadline; runs++) {
    const input = replay
      ? JSON.parse(readFileSync(replay, 'utf8'))
      : target.generate(new Mutator(`${seed} ${name} ${runs}`))
    const before = process.cpuUsage()
    try {
      await target.run(input)
      if (process.cpuUsage(before).user > MAX_CPU_MICROSECONDS) throw new Error('too slow')
    } catch (error) {
      const signature = String(error).replace(/\d+/g, '').slice(0, 70)
      const json = JSON.stringify(input)
      if (!(failures.get(signature)?.json.length <= json.length)) failures.set(signature, { error, json })
    }
  }
  return { runs, failures: [...failures.values()] }
}

console.log(`Seed ${seed}`)
let savedIn
for (const name of program.args.length > 0 ? program.args : Object.keys(TARGETS)) {
  const directory = mkdtempSync(join(tmpdir(), 'portcullis-fuzz-'))
  const cleanUps = [() => rmSync(directory, { recursive: true })]
  try {
    const target = await TARGETS[name]({ directory, teardown: (cleanUp) => cleanUps.unshift(cleanUp) })
    const { runs, failures } = await fuzz(name, target)
    console.log(`${name}: ${runs} inputs, ${failures.length} distinct failures`)
    for (const [n, { error, json }] of failures.entries()) {
      savedIn ??= mkdtempSync(join(tmpdir(), 'portcullis-fuzz-failures-'))
      const file = join(savedIn, `${name}-${n + 1}.json`)
      writeFileSync(file, json)
      console.log(`\n${file}\n${error.stack.split('\n').slice(0, 3).join('\n').slice(0, 600)}\n`)
      process.exitCode = 1
    }
  } finally {
    for (const cleanUp of cleanUps) await cleanUp()
  }
}
