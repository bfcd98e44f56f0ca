import { Command } from 'commander'
import type { IndexFailure } from '../cluster/kind-table.js'
import { enforcementOf } from '../audit/enforcement.js'
import { scanCluster, scanState, type ScanOptions, type ScanResult } from '../audit/scan.js'
import { blockLines } from '../manifests/edit/spelling.js'
import { InputError } from '../manifests/input-error.js'
import type { PolicySet } from '../policy/policy-set.js'
import { loadPolicySet } from '../policy/load.js'
import { REPORT_KINDS, reportPublication } from '../report/policy-reports.js'
import { DEFAULT_INSTANCE } from '../report/published.js'
import type { Report } from '../report/report.js'
import {
  addClusterOptions,
  connect,
  indexError,
  parseNamespace,
  readState,
  usersCredentials,
  type ClusterOptions,
} from './cluster-options.js'
import { addOwnerOptions, type OwnerOptions } from './owner-options.js'
import { addPolicyOptions, collect, policySources, printNotices, type PolicyOptions } from './policy-options.js'
import { addReportOptions, printReport, type ReportOptions } from './report-options.js'
import { ScanProgress } from './scan-progress.js'

interface Options extends PolicyOptions, ClusterOptions, OwnerOptions, Omit<ReportOptions, 'output'> {
  readonly output: ReportOptions['output'] | keyof typeof REPORT_KINDS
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

addReportOptions(command, {
  policyreport: 'PolicyReports of wgpolicyk8s.io',
  openreports: 'Reports of openreports.io',
})
addClusterOptions(addPolicyOptions(addOwnerOptions(command)))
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
  const { source, objects, unread, blindIn, coverage } = await scan(options, policies, {
    namespaces,
    version: options.kubeVersion,
    withoutSecrets: options.withoutSecrets,
    now: Date.now(),
    ownerLabels: options.ownerLabel,
    unguardedNamespaces: options.unguardedNamespace ?? [],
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
  const enforcement = enforcementOf(policies, objects, coverage)
  const described = { policies: policies.policies, ownerLabels: options.ownerLabel }
  const report: Report = { command: 'scan', target, ...described, objects, enforcement, unread, inputErrors }
  const { output, failOn } = options
  if (output !== 'policyreport' && output !== 'openreports') return printReport(report, { output, failOn })
  const publications = REPORT_KINDS[output].map((kind) => reportPublication(kind, DEFAULT_INSTANCE))
  for (const object of objects.flatMap((source) => publications.flatMap((one) => one.objectsFor(source)))) {
    process.stdout.write(['---', ...blockLines(object, '  '), ''].join('\n'))
  }
  return printReport(report, { output: 'text', failOn }, process.stderr)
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
