import { Command, InvalidArgumentError } from 'commander'
import { DEFAULT_INSTANCE } from '../report/published.js'
import type { AuditCommandOptions } from './audit-run.js'
import { addDaemonOptions, parsePort } from './daemon-options.js'
import { addOwnerOptions } from './owner-options.js'

const EXAMPLES = `
The page is at / and the same as JSON at /report.json.

Example:
  portcullis audit --kubeconfig ~/.kube/config --owner-label team --no-events --no-policy-reports`

export const command = new Command('audit')
  .description("Keep a live cluster's findings current, as Events, PolicyReports, metrics and a page.")
  .option(
    '--report-port <number>',
    'serve the page on this port of 127.0.0.1 alone (default: the metrics port)',
    parsePort,
  )
  .option('--no-events', 'write no Events')
  .option('--no-policy-reports', 'write no PolicyReports')
  .option('--instance <name>', "tells this audit's Events and reports from another's", parseInstance, DEFAULT_INSTANCE)

addDaemonOptions(addOwnerOptions(command))
  .addHelpText('after', EXAMPLES)
  .action(async (options: AuditCommandOptions) => {
    // Imported late, so that --help does not wait for the server's modules.
    const { audit } = await import('./audit-run.js')
    await audit(options, command.parent?.version() ?? '')
  })

function parseInstance(name: string): string {
  if (/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(name)) return name
  throw new InvalidArgumentError('Expected at most 63 lower-case letters, digits and dashes.')
}
