import { Command, Option } from 'commander'
import { addDaemonOptions, numberBetween, parsePort } from './daemon-options.js'
import type { ServeOptions } from './serve-run.js'

const YEAR_SECONDS = 365 * 24 * 3600

export const command = new Command('serve')
  .description('Answer admission reviews from the Kubernetes API server.')
  .option('--port <number>', 'HTTPS port of /mutate and /validate; 0 takes a free one', parsePort, 8443)
  .option('--tls-cert <file>', 'PEM certificate chain, reloaded when it changes')
  .option('--tls-key <file>', 'its PEM private key')
  .option('--client-ca <file>', 'accept only callers with a certificate from this PEM authority')
  .addOption(
    new Option('--tls-secret <name>', 'issue and renew a certificate, kept in this Secret').conflicts([
      'tlsCert',
      'tlsKey',
    ]),
  )
  .option('--namespace <name>', 'with --tls-secret: the namespace of the Secret and the Service')
  .option('--service <name>', 'with --tls-secret: the Service that the certificate is for')
  .option('--webhook-configuration <name>', 'with --tls-secret: the configurations whose caBundle is kept current')
  .option(
    '--tls-lifetime-seconds <number>',
    'with --tls-secret: how long a certificate lasts',
    numberBetween(30, 10 * YEAR_SECONDS, { whole: true }),
    YEAR_SECONDS,
  )

addDaemonOptions(command)
  .option(
    '--drain-seconds <number>',
    'how long to go on serving after SIGTERM',
    numberBetween(0, 3600, { whole: false }),
    5,
  )
  .addHelpText(
    'after',
    '\nExample:\n  portcullis serve --tls-cert tls.crt --tls-key tls.key --kubeconfig ~/.kube/config',
  )
  .action(async (options: ServeOptions) => {
    // Imported late, so that --help does not wait for the server's modules.
    const { serve } = await import('./serve-run.js')
    await serve(options, command.parent?.version() ?? '')
  })
