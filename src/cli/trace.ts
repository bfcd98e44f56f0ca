import { Command, InvalidArgumentError, Option } from 'commander'
import { traceJson, traceText } from '../report/trace.js'
import { requestFor } from '../routing/request.js'
import { trace } from '../routing/trace.js'
import { ExitCode } from './exit-code.js'
import { wantsColour } from './report-options.js'
import { addSiteOptions, entriesNamed, readSite, type SiteOptions } from './read-site.js'

interface Options extends SiteOptions {
  readonly via?: string
  readonly method: string
  readonly header?: ReadonlyMap<string, string>
  readonly output: 'text' | 'json'
}

// What RFC 9110 allows in a method and in a header's name.
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/

const EXAMPLES = `
No request is sent. Without --kubeconfig or --state, the cluster is the one that kubectl would use.
Exit code: 0 if some route does not end in an error, 1 if every one does, 2 on bad input.

Examples:
  portcullis trace https://shop.example.com/cart
  portcullis trace https://shop.example.com/api --via infra/public -X POST -H 'X-Canary: always'
  portcullis trace http://shop.example.com --state manifests/ -o json`

export const command = new Command('trace')
  .description('Show where a URL leads, hop by hop, and why it fails.')
  .argument('<url>', 'an http:// or https:// URL', parseUrl)
  .option('--via <entry>', 'only through this IngressClass, or this Gateway as NAMESPACE/NAME')
  .option('-X, --method <method>', "the request's method", parseMethod, 'GET')
  .option('-H, --header <header>', "a header of the request, as 'Name: value' (repeatable)", addHeader)
  .addOption(new Option('-o, --output <format>', 'how to print the trace').choices(['text', 'json']).default('text'))

addSiteOptions(command)
  .addHelpText('after', EXAMPLES)
  .action(async (url: URL, options: Options) => {
    const { site, findingsOf } = await readSite(options)
    const entries = options.via === undefined ? site.entries : entriesNamed(options.via, site)
    const traced = trace(requestFor(url, options.method, options.header), site, entries)
    const render = options.output === 'json' ? traceJson : traceText
    process.stdout.write(render(traced, findingsOf, { colour: wantsColour(process.stdout) }))
    process.exitCode = traced.routes.every(({ outcome }) => outcome === 'error') ? ExitCode.fault : ExitCode.ok
  })

function parseUrl(text: string): URL {
  const url = /^https?:\/\//i.test(text) ? URL.parse(text) : null
  if (url !== null) return url
  throw new InvalidArgumentError(
    'Expected a URL that starts with http:// or https://, such as https://shop.example.com/cart.',
  )
}

function parseMethod(text: string): string {
  if (TOKEN.test(text)) return text.toUpperCase()
  throw new InvalidArgumentError('Expected a method such as POST.')
}

function addHeader(text: string, earlier: ReadonlyMap<string, string> = new Map()): Map<string, string> {
  const colon = text.indexOf(':')
  const name = text.slice(0, Math.max(colon, 0)).toLowerCase()
  if (!TOKEN.test(name)) throw new InvalidArgumentError("Expected 'Name: value'.")
  const values = [earlier.get(name), text.slice(colon + 1).trim()].filter((value) => value !== undefined)
  return new Map([...earlier, [name, values.join(name === 'cookie' ? '; ' : ',')]])
}
