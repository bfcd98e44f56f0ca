import { Command, Option } from 'commander'
import { InputError } from '../manifests/input-error.js'
import { comparisonJson, comparisonText } from '../report/comparison.js'
import { stockJson, stockText } from '../report/stock.js'
import { stockOf } from '../routing/compare/carry-over.js'
import { compare } from '../routing/compare/compare.js'
import { ExitCode } from './exit-code.js'
import { wantsColour } from './report-options.js'
import { addSiteOptions, entriesNamed, readSite, type SiteOptions } from './read-site.js'

interface Options extends SiteOptions {
  readonly output: 'text' | 'json'
}

const EXAMPLES = `
FROM and TO are each the name of an IngressClass, or a Gateway as NAMESPACE/NAME. No request is sent.
Without --kubeconfig or --state, the cluster is the one that kubectl would use.
Exit code: 0 if no answer changes, 1 if one does, 2 on bad input.

Examples:
  portcullis compare old-class
  portcullis compare old-class infra/public
  portcullis compare old-class new-class --state old/ --state new/ -o json`

export const command = new Command('compare')
  .description('List the requests whose answer would change in a move from one proxy to another.')
  .argument('<from>', 'what serves today; alone, it lists what will not carry over by itself')
  .argument('[to]', 'what is to serve instead')
  .addOption(new Option('-o, --output <format>', 'how to print the result').choices(['text', 'json']).default('text'))

addSiteOptions(command)
  .addHelpText('after', EXAMPLES)
  .action(async (fromName: string, toName: string | undefined, options: Options) => {
    const { site, carryOver } = await readSite(options)
    const style = { colour: wantsColour(process.stdout) }
    const from = site.originNamed(fromName) ?? entriesNamed(fromName, site)[0]
    const stock = stockOf(from, site, carryOver)
    if (toName === undefined) {
      if (stock === undefined)
        throw new InputError(`Nothing is known of what ${from.title} relies on. Name a TO to compare it with.`)
      process.stdout.write(options.output === 'json' ? stockJson(stock) : stockText(stock, style))
      return
    }
    const to = entriesNamed(toName, site).find((entry) => entry !== from)
    if (to === undefined) throw new InputError(`${fromName} and ${toName} are both ${from.title}. Name two ways in.`)
    const comparison = compare(from, to)
    process.stdout.write(
      options.output === 'json' ? comparisonJson(comparison, stock) : comparisonText(comparison, stock, style),
    )
    process.exitCode = comparison.differences.length > 0 ? ExitCode.fault : ExitCode.ok
  })
