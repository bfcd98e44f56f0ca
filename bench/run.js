// Measures Portcullis beside its peers and prints a Markdown table. docs/reference/performance.md has the method.
import { availableParallelism, cpus } from 'node:os'
import { Argument, program } from 'commander'
import { markdownTable } from './figures.js'
import { measureApiServer } from './sections/api-server.js'
import { measureAudit } from './sections/audit.js'
import { measureBurst } from './sections/burst.js'
import { measureCheck } from './sections/check.js'
import { measureChurn } from './sections/churn.js'
import { measureIngress, measurePod } from './sections/reviews.js'
import { measureCompare, measureRoutes, measureTrace } from './sections/routes.js'
import { measureScale, measureTenfoldScale } from './sections/scale.js'
import { measureWaiting } from './sections/waiting.js'

const SECTIONS = {
  pod: measurePod,
  ingress: measureIngress,
  scale: measureScale,
  'scale-10x': measureTenfoldScale,
  routes: measureRoutes,
  audit: measureAudit,
  burst: measureBurst,
  waiting: measureWaiting,
  'api-server': measureApiServer,
  check: measureCheck,
  trace: measureTrace,
  compare: measureCompare,
  churn: measureChurn,
}

const FULL = {
  rounds: 11,
  seconds: 0.6,
  warmUpSeconds: 5,
  commandRounds: 3,
  creates: 1000,
  churnSeconds: 600,
  restSeconds: 60,
  floodSeconds: 30,
}
const SHORT = {
  rounds: 3,
  seconds: 0.5,
  warmUpSeconds: 3,
  commandRounds: 1,
  creates: 100,
  churnSeconds: 30,
  restSeconds: 10,
  floodSeconds: 10,
}

program
  .name('npm run bench --')
  .description('Without names, every section but churn, which takes ten minutes. Exits 1 if a target is missed.')
  .addArgument(new Argument('[section...]').choices(Object.keys(SECTIONS)))
  .option('--short', 'a rough answer in a third of the time')
  .parse()
if (process.platform !== 'linux') program.error('CPU time and memory are read from /proc, so this needs Linux.')

const cleanUps = []
const scope = { teardown: (cleanUp) => cleanUps.push(cleanUp) }
async function stopEverything() {
  while (cleanUps.length > 0) await cleanUps.pop()()
}
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopEverything().finally(() => process.exit(2)))

const names = program.args.length > 0 ? program.args : Object.keys(SECTIONS).filter((name) => name !== 'churn')
const rows = []
for (const name of names) {
  console.error(`Measuring ${name}...`)
  try {
    rows.push(...(await SECTIONS[name](scope, program.opts().short ? SHORT : FULL)))
  } catch (error) {
    console.error(error)
    rows.push({ name: `Section ${name}`, text: 'failed', target: 'runs', holds: false })
  } finally {
    await stopEverything()
  }
}

console.log(`\nNode ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0].model}.\n`)
console.log(markdownTable(rows))
process.exitCode = rows.some(({ holds }) => holds === false) ? 1 : 0
