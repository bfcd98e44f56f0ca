import { spend, type Meter } from '../../cel/meter.js'
import { bool, dyn, int, listOf, mapOf, optionalOf, recordOf, string } from '../../cel/types.js'
import { EvaluationError, optionalValue, type Value } from '../../cel/values.js'
import { commandLine, type Word } from '../../kube/command-line.js'
import { declaredPorts, mentionedPorts } from '../../kube/container-ports.js'
import { parseFlags } from '../../kube/flags.js'
import { entryForImage, parseImage } from '../../kube/image.js'
import {
  child,
  isJsonList,
  listAt,
  objectAt,
  stringAt,
  valueAt,
  type Json,
  type JsonObject,
} from '../../kube/object.js'
import { schemaType } from '../../kube/schema.js'
import { effectiveSecurity } from '../../kube/security-context.js'
import { mountAt } from '../../kube/volume-mount.js'
import type { Builtin } from './builtin.js'

// Reading one argument, variable, port or mount takes about as long as this many steps.
const STEPS_PER_ITEM = 10
const STEPS_FOR_PROBES = 50

const wordFields = {
  text: string,
  list: string,
  index: int,
  position: int,
  resolved: bool,
  undefinedVariables: listOf(string),
}

const NO_POD_SPEC = { containers: [] }

function podOf(object: JsonObject): Json | undefined {
  if (object.kind === 'Pod') return object
  return valueAt(object, ['spec', 'template']) ?? valueAt(object, ['spec', 'jobTemplate', 'spec', 'template'])
}

function spendOnLists(meter: Meter, parent: Json | undefined, ...lists: string[]): void {
  for (const list of lists) spend(meter, listAt(parent, list).length * STEPS_PER_ITEM)
}

function spendOnContainers(meter: Meter, podSpec: Json, ...lists: string[]): void {
  for (const container of [...listAt(podSpec, 'containers'), ...listAt(podSpec, 'initContainers')]) {
    spend(meter, STEPS_PER_ITEM)
    spendOnLists(meter, container, ...lists)
  }
}

function isWord(value: Json): value is JsonObject & Word {
  return typeof child(value, 'text') === 'string' && isJsonList(child(value, 'undefinedVariables'))
}

export const containerBuiltins: readonly Builtin[] = [
  {
    name: 'podSpecOf',
    usage: 'podSpecOf(object) -> PodSpec',
    summary:
      'What `podSpec` is to the object under review, for any Pod or workload. An object with no pod template has no containers.',
    parameters: [mapOf(dyn)],
    returns: () => schemaType('core.v1.PodSpec'),
    run: ([object]) => child(podOf(object as JsonObject), 'spec') ?? NO_POD_SPEC,
  },
  {
    name: 'podMetaOf',
    usage: 'podMetaOf(object) -> ObjectMeta',
    summary: 'The same for `podMeta`.',
    parameters: [mapOf(dyn)],
    returns: () => schemaType('meta.v1.ObjectMeta'),
    run: ([object]) => objectAt(podOf(object as JsonObject), 'metadata'),
  },
  {
    name: 'parseImage',
    usage: 'parseImage(reference) -> {registry, repository, tag, digest}',
    summary: "The parts of an image reference, with Docker Hub's short forms written out. An absent part is empty.",
    parameters: [string],
    returns: recordOf('Image', { registry: string, repository: string, tag: string, digest: string }),
    run(args, meter) {
      const [reference] = args as [string]
      spend(meter, reference.length)
      return parseImage(reference)
    },
  },
  {
    name: 'forImage',
    usage: 'forImage(reference, table) -> optional',
    summary:
      "The entry for an image in a map whose keys are endings of a repository's path, such as `/team/app`. The " +
      'longest ending wins; registry, tag and digest do not count.',
    parameters: [string, mapOf(dyn)],
    returns: optionalOf(dyn),
    run(args, meter) {
      const [reference, table] = args as [string, JsonObject]
      spend(meter, reference.length)
      return optionalValue(entryForImage(reference, table))
    },
  },
  {
    name: 'commandLine',
    usage: 'commandLine(container, namespace) -> list of {text, list, index, position, resolved, undefinedVariables}',
    summary:
      'The words of `command` and `args` with `$(VAR)` expanded; each is written at `container[word.list][word.index]`. ' +
      'One that needs a value known only at run time is not `resolved`.',
    parameters: [mapOf(dyn), string],
    returns: listOf(recordOf('Word', wordFields)),
    run(args, meter) {
      const [container, namespace] = args as [JsonObject, string]
      spendOnLists(meter, container, 'command', 'args', 'env')
      return commandLine(container, namespace)
    },
  },
  {
    name: 'parseFlags',
    usage: 'parseFlags(words, known) -> list of words with {form, name, value, problem}',
    summary:
      "Words of `commandLine` as Go's pflag reads them. `known` maps flag names to `{type: T}`; values of type " +
      '`bool`, `int`, `float`, `floats`, `duration` and `ip` are checked. `form` is `long`, `short`, `plain` or ' +
      '`ignored` (after `--`), and `problem` is empty, `missing` or `invalid`.',
    parameters: [listOf(dyn), mapOf(dyn)],
    returns: listOf(
      recordOf('Argument', { ...wordFields, form: string, name: string, value: string, problem: string }),
    ),
    run(args, meter) {
      const [words, known] = args as [readonly Json[], JsonObject]
      spend(meter, words.length * STEPS_PER_ITEM)
      if (!words.every(isWord)) return new EvaluationError('parseFlags takes the words that commandLine gives')
      return parseFlags(words, (name) => stringAt(known, name, 'type') || undefined)
    },
  },
  {
    name: 'effectiveSecurity',
    usage:
      'effectiveSecurity(podSpec, container) -> {runAsUser, runAsNonRoot, privileged, allowPrivilegeEscalation, ' +
      'readOnlyRootFilesystem, droppedCapabilities}',
    summary:
      "A container's own security settings, else the pod's, else the defaults. `runAsUser` is absent when the image " +
      'decides. `droppedCapabilities` are the default ones that are dropped and not added back.',
    parameters: [mapOf(dyn), mapOf(dyn)],
    returns: recordOf('Security', {
      runAsUser: int,
      runAsNonRoot: bool,
      privileged: bool,
      allowPrivilegeEscalation: bool,
      readOnlyRootFilesystem: bool,
      droppedCapabilities: listOf(string),
    }),
    run(args, meter) {
      const [podSpec, container] = args as [JsonObject, JsonObject]
      spend(meter, STEPS_PER_ITEM)
      spendOnLists(meter, child(child(container, 'securityContext'), 'capabilities'), 'add', 'drop')
      return effectiveSecurity(podSpec, container)
    },
  },
  {
    name: 'mountAt',
    usage: 'mountAt(podSpec, container, path) -> optional {index, volume, mountPath, source, writable}',
    summary: "The innermost volume mount that holds a path. `source` is the volume's kind, such as `emptyDir`.",
    parameters: [mapOf(dyn), mapOf(dyn), string],
    returns: optionalOf(
      recordOf('Mount', { index: int, volume: string, mountPath: string, source: string, writable: bool }),
    ),
    run(args, meter) {
      const [podSpec, container, path] = args as [JsonObject, JsonObject, string]
      spendOnLists(meter, container, 'volumeMounts')
      spendOnLists(meter, podSpec, 'volumes')
      return optionalValue(mountAt(podSpec, container, path))
    },
  },
  {
    name: 'declaredPorts',
    usage: 'declaredPorts(podSpec) -> list of {name, port, protocol, hostPort, hostIP}',
    summary: "The ports of a pod's containers and sidecars. `hostPort` is 0 for none, and the port under hostNetwork.",
    parameters: [mapOf(dyn)],
    returns: listOf(recordOf('Port', { name: string, port: int, protocol: string, hostPort: int, hostIP: string })),
    run(args, meter): Value {
      const [podSpec] = args as [JsonObject]
      spendOnContainers(meter, podSpec, 'ports')
      return declaredPorts(podSpec)
    },
  },
  {
    name: 'mentionedPorts',
    usage: 'mentionedPorts(podSpec) -> list of int',
    summary: "The numbers in a pod's probes, command lines and variables that could be ports it listens on.",
    parameters: [mapOf(dyn)],
    returns: listOf(int),
    run(args, meter) {
      const [podSpec] = args as [JsonObject]
      spendOnContainers(meter, podSpec, 'command', 'args', 'env')
      spend(meter, listAt(podSpec, 'containers').length * STEPS_FOR_PROBES)
      return mentionedPorts(podSpec)
    },
  },
]
