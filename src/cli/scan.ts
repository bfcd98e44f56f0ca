import { Command } from 'commander'
import type { IndexFailure } from '../cluster/kind-table.js'
import { scanCluster, scanState, type ScanOptions, type ScanResult } from '../audit/scan.js'
import { InputError } from '../manifests/input-error.js'
import type { PolicySet } from '../policy/policy-set.js'
import { loadPolicySet } from '../policy/load.js'
import {
  addClusterOptions,
  connect,
  indexError,
  parseNamespace,
  readState,
  usersCredentials,
  type ClusterOptions,
} from './cluster-options.js'
import { addPolicyOptions, collect, policySources, printNotices, type PolicyOptions } from './policy-options.js'
import { addReportOptions, printReport, type ReportOptions } from './report-options.js'
import { ScanProgress } from './scan-progress.js'

interface Options extends PolicyOptions, ClusterOptions, ReportOptions {
  readonly namespace?: readonly string[]
}

const EXAMPLES = `
Without --kubeconfig, the cluster is the one that kubectl would use. Nothing in it is changed.

Examples:
  portcullis scan
  portcullis scan --context staging -n shop -o html > shop.html`

export const command = new Command('scan')
  .description('Judge what a live cluster already holds.')
  .option('-n, --namespace <name>', 'judge only this namespace (repeatable; default: the whole cluster)', addNamespace)

addClusterOptions(addPolicyOptions(addReportOptions(command)))
  .addHelpText('after', EXAMPLES)
  .action(run)

function addNamespace(name: string, earlier: readonly string[] | undefined): string[] {
  return [...new Set(collect(parseNamespace(name), earlier))]
}

async function run(options: Options): Promise<void> {
  const policies = loadPolicySet(policySources(options))
  printNotices(policies)
  const namespaces = options.namespace ?? []
  const progress = new ScanProgress(process.stderr)
  const indexFailures: IndexFailure[] = []
  const { source, objects, unread, blindIn } = await scan(options, policies, {
    namespaces,
    version: options.kubeVersion,
    withoutSecrets: options.withoutSecrets,
    now: Date.now(),
    onIndexFailure: (failure) => indexFailures.push(failure),
    onProgress: progress.advance,
  }).finally(() => progress.finish())

  const inputErrors = indexFailures.map(indexError)
  for (const namespace of blindIn) {
    const advice = '; with access to one namespace only, name it with --namespace'
    const ending = namespace === undefined ? advice : ` in namespace ${namespace}`
    inputErrors.push(new InputError(`none of the kinds to be judged could be read${ending}`))
  }
  const target = namespaces.length === 0 ? source : `${source}, namespace ${namespaces.join(', ')}`
  await printReport({ command: 'scan', target, policies: policies.policies, objects, unread, inputErrors }, options)
}

async function scan(
  options: Options,
  policies: PolicySet,
  settings: ScanOptions,
): Promise<ScanResult & { source: string }> {
  const state = readState(options)
  if (state !== undefined) return { source: options.state?.join(', ') ?? '', ...scanState(state, policies, settings) }
  const client = await connect(usersCredentials(options))
  try {
    return { source: client.context ?? client.server, ...(await scanCluster(client, policies, settings)) }
  } finally {
    client.close()
  }
}
