import { Command } from 'commander'
import { display, toJson } from '../cel/convert.js'
import { EvaluationError, Failure, Optional, Unknown, type Result } from '../cel/values.js'
import { creationOf } from '../kube/admission-request.js'
import { nameOf, namespaceOf } from '../kube/object.js'
import { InputError, InputErrors } from '../manifests/input-error.js'
import { readManifests } from '../manifests/read.js'
import { readPolicyFiles } from '../policy/load.js'
import { compileFromText } from '../policy/standalone-expression.js'
import { printable } from '../report/printable.js'
import { addClusterOptions, parseNamespace, readCluster, type ClusterOptions } from './cluster-options.js'
import { ExitCode } from './exit-code.js'
import { addPolicyOptions, policySources, type PolicyOptions } from './policy-options.js'

// Wider values are spread over lines.
const ONE_LINE_WIDTH = 100

type EvalOptions = PolicyOptions & ClusterOptions & { readonly namespace: string }

export const command = addClusterOptions(addPolicyOptions(new Command('eval')))
  .description('Try a CEL expression on each object of some manifests')
  .argument('<expression>', 'as in a policy, with object, podSpec, cluster and the libraries')
  .argument('[file...]', 'manifests, folders, or - for standard input')
  .option('-n, --namespace <name>', 'the namespace of objects that name none', parseNamespace, 'default')
  .addHelpText('after', '\nExample:\n  portcullis eval "podSpec.containers.map(c, c.image)" deployment.yaml')
  .action(async (text: string, paths: string[], options: EvalOptions) => {
    const expression = compileFromText(text, readPolicyFiles(policySources(options)).libraries())
    const { manifests, errors } = readManifests(paths)
    if (errors.length > 0) throw new InputErrors(errors)
    if (paths.length > 0 && manifests.length === 0) throw new InputError(`There is no object in ${paths.join(', ')}.`)
    const given = manifests.map(({ object }) => object)
    const { kinds, objects, view } = await readCluster(options, expression, given, options.namespace)
    expression.check([...new Set(objects.map((object) => kinds.of(object)))])

    // Without a file, there is still the language and the cluster to try.
    for (const object of objects.length > 0 ? objects : [{}]) {
      const kind = kinds.of(object)
      const result = expression.evaluate(creationOf(object, kind), kind, view)
      const name = [namespaceOf(object), nameOf(object)].filter(Boolean).join('/')
      const heading = objects.length > 1 ? printable(`${kind.kind} ${name}: `) : ''
      const failed = result instanceof EvaluationError
      if (failed) process.exitCode = ExitCode.badInput
      console[failed ? 'error' : 'log'](heading + formatResult(result))
    }
  })

function formatResult(result: Result): string {
  if (result instanceof Failure)
    return printable(`${result instanceof Unknown ? 'unknown' : 'error'}: ${result.message}`)
  const json = result instanceof Optional ? undefined : toJson(result)
  if (json === undefined) return printable(display(result))
  const oneLine = JSON.stringify(json)
  const text = oneLine.length > ONE_LINE_WIDTH ? JSON.stringify(json, null, 2) : oneLine
  return text.split('\n').map(printable).join('\n')
}
