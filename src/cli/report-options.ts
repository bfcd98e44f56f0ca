import { readFileSync } from 'node:fs'
import { Option, type Command } from 'commander'
import { formatPosition } from '../manifests/input-error.js'
import { formatInputError } from '../report/input-errors.js'
import { printable } from '../report/printable.js'
import { FAILING_OUTCOMES, fails, findingsOf, problemsOf, type FailOn, type Report } from '../report/report.js'
import { problemText } from '../report/wording.js'
import { ExitCode } from './exit-code.js'

interface Settings {
  readonly colour: boolean
  readonly failOn: FailOn
  readonly version: string
}

const RENDERERS = {
  text: async () => (await import('../report/text.js')).renderText,
  json: async () => (await import('../report/json.js')).renderJson,
  sarif: async () => (await import('../report/sarif.js')).renderSarif,
  junit: async () => (await import('../report/junit.js')).renderJUnit,
  github: async () => (await import('../report/github.js')).renderGitHub,
  html: async () => (await import('../report/html.js')).renderHtml,
} satisfies Record<string, () => Promise<(report: Report, settings: Settings) => string>>

export interface ReportOptions {
  readonly output: keyof typeof RENDERERS
  readonly failOn: FailOn
}

/** `ownFormats` are those that the command prints by itself, with what each prints. */
export function addReportOptions(command: Command, ownFormats: Readonly<Record<string, string>> = {}): Command {
  const formats = Object.keys({ ...RENDERERS, ...ownFormats })
  const remarks = Object.entries(ownFormats).map(([format, what]) => `; ${format} prints ${what}`)
  return command
    .addOption(
      new Option('-o, --output <format>', `how to print the report${remarks.join('')}`)
        .choices(formats)
        .default('text'),
    )
    .addOption(
      new Option('--fail-on <level>', 'the mildest finding that makes the exit code 1')
        .choices(Object.keys(FAILING_OUTCOMES))
        .default('deny'),
    )
}

/** Prints the report and sets the exit code. Errors also go to standard error, for when the report goes to a file. */
export async function printReport(
  report: Report,
  { output, failOn }: ReportOptions,
  stream: NodeJS.WriteStream = process.stdout,
): Promise<void> {
  const render = await RENDERERS[output]()
  const errors = errorTexts(report)
  if (errors.length > 0) process.stderr.write(`${errors.join('\n\n')}\n\n`)
  stream.write(render(report, { colour: wantsColour(stream), failOn, version: packageVersion() }))
  if (problemsOf(report).some(({ ignored }) => !ignored)) process.exitCode = ExitCode.badInput
  else process.exitCode = findingsOf(report).some((finding) => fails(finding, failOn)) ? ExitCode.fault : ExitCode.ok
}

function errorTexts(report: Report): string[] {
  const ruleErrors = problemsOf({ ...report, inputErrors: [] }).map((problem) => {
    const place = problem.position === undefined ? '' : `${formatPosition(problem.position)}: `
    return printable(`${problem.ignored ? 'warning' : 'error'}: ${place}${problemText(problem)}`)
  })
  return [...(report.inputErrors ?? []).map(formatInputError), ...ruleErrors]
}

export function wantsColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && process.env.TERM !== 'dumb' && (process.env.NO_COLOR ?? '') === ''
}

function packageVersion(): string {
  const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8')
  return (JSON.parse(manifest) as { version: string }).version
}
