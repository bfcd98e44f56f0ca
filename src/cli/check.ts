import { Command } from 'commander'
import { loadPolicySet } from '../policy/load.js'
import { inputErrorsOf } from '../report/input-errors.js'
import { checkPaths, type CheckResult, type CheckSettings } from './check-paths.js'
import { addClusterOptions, parseNamespace } from './cluster-options.js'
import { withoutOptimiser } from './optimiser.js'
import { addPolicyOptions, policySources, printNotices, type PolicyOptions } from './policy-options.js'
import { addReportOptions, printReport, type ReportOptions } from './report-options.js'

interface CheckOptions extends CheckSettings, PolicyOptions, Omit<ReportOptions, 'output'> {
  readonly output: ReportOptions['output'] | 'yaml'
  readonly fix?: boolean
}

const EXAMPLES = `
Exit code: 0 if all is well, 1 on a denial, 2 on bad input or a policy that fails.

Examples:
  portcullis check manifests/
  helm template shop ./chart | portcullis check - --namespace shop --kube-version 1.32
  portcullis check ingress.yaml --kubeconfig ~/.kube/config --fail-on warn
  portcullis check manifests/ -o yaml > patched.yaml`

export const command = new Command('check')
  .description('Judge manifests as the webhook would when they are created.')
  .argument('<path...>', 'files, folders, or - for standard input')
  .option('-n, --namespace <name>', 'the namespace of objects that name none', parseNamespace, 'default')
  .option('--fix', 'write suggested values into the files')
  .option('--no-manifest-checks', 'do not report duplicate keys, unknown fields, wrong types or removed APIs')
  .addHelpText('after', EXAMPLES)
  .action(async (paths: string[], options: CheckOptions) => {
    const { report, objects } = await runCheck(paths, options)
    const { output, failOn } = options
    if (output !== 'yaml') return printReport(report, { output, failOn })
    const { renderObjects } = await import('./check-yaml.js')
    process.stdout.write(renderObjects(objects))
    return printReport(report, { output: 'text', failOn }, process.stderr)
  })

addReportOptions(command, { yaml: 'the objects with their patches, and the report on standard error' })
addPolicyOptions(command)
addClusterOptions(command)

/** Even when nothing could be checked there is a report, so that a program that reads it finds the errors there. */
async function runCheck(paths: readonly string[], options: CheckOptions): Promise<CheckResult> {
  try {
    const policies = withoutOptimiser(() => loadPolicySet(policySources(options)))
    printNotices(policies)
    const check = (): Promise<CheckResult> => checkPaths(paths, policies, options)
    if (options.fix !== true) return await check()
    const { fixAndCheck } = await import('./check-fix.js')
    return await fixAndCheck(paths, check)
  } catch (thrown) {
    const inputErrors = inputErrorsOf(thrown)
    if (inputErrors === undefined) throw thrown
    return {
      objects: [],
      report: { command: 'check', target: paths.join(' '), policies: [], objects: [], inputErrors },
    }
  }
}
