import { InputErrors, type InputError } from '../manifests/input-error.js'
import { Site } from './source/code.js'
import type { Compiler } from './compile/compiler.js'
import { compileLibraries } from './compile-libraries.js'
import { compileSet, type ParamsOverride } from './compile-set.js'
import { Config } from './config/config.js'
import { readDocuments, type Documents } from './source/documents.js'
import { Faults } from './source/faults.js'
import { BUNDLED_DIRECTORY, type PolicySources } from './source/files.js'
import { configFormat } from './source/formats.js'
import { atOnce, inTurns, type Pausable } from './pausable.js'
import { rulesOf, type Mode, type Notice, type PolicySet } from './policy-set.js'
import { parsePolicyDocuments, readSourceText } from './source/policy-document.js'
import { validate } from './source/validate.js'

/** Reads, checks and compiles everything. Throws `InputErrors` with every fault it can find. */
export function loadPolicySet(sources: PolicySources): PolicySet {
  return readPolicyFiles(sources).compile()
}

/** The same for a server, which goes on answering meanwhile. No rule is left to be compiled by its first review. */
export function loadInTurns(sources: PolicySources): Promise<PolicySet> {
  return inTurns(loadingWhole(sources))
}

export function readPolicyFiles(sources: PolicySources): PolicyFiles {
  return atOnce(reading(sources))
}

function* loadingWhole(sources: PolicySources): Pausable<PolicySet> {
  const set = yield* (yield* reading(sources)).compiling()
  for (const rule of rulesOf(set)) {
    rule.clusterKinds()
    yield
  }
  return set
}

function* reading(sources: PolicySources): Pausable<PolicyFiles> {
  const faults = new Faults()
  const notices: Notice[] = []
  const documents = yield* readDocuments(sources, faults, notices)
  const config = faults.attempt(() => readConfig(sources.configFile, sources.mode))
  faults.throwIfAny()
  return new PolicyFiles(documents, config as Config, notices)
}

/** Policy folders that were read once and can be compiled with different params, as tests need. */
export class PolicyFiles {
  constructor(
    readonly documents: Documents,
    private readonly config: Config,
    private readonly notices: readonly Notice[],
  ) {}

  /** The libraries alone, for expressions that stand in no policy. */
  libraries(): Compiler {
    const faults = new Faults()
    const { compiler } = atOnce(compileLibraries(this.documents, this.config, faults))
    faults.throwIfAny()
    return compiler
  }

  compile(override?: ParamsOverride): PolicySet {
    return atOnce(this.compiling(override))
  }

  *compiling(override?: ParamsOverride): Pausable<PolicySet> {
    try {
      const set = yield* compileSet(this.documents, this.config, override)
      return { ...set, notices: [...set.notices, ...this.notices] }
    } catch (thrown) {
      throw thrown instanceof InputErrors ? new InputErrors([...this.causesOf(thrown), ...thrown.errors]) : thrown
    }
  }

  /** A fault in a bundled file most likely comes from a library that took a bundled one's name by accident. */
  private causesOf({ errors }: InputErrors): InputError[] {
    if (!errors.some(({ position }) => position?.file.startsWith(BUNDLED_DIRECTORY))) return []
    const reason = 'This overrides the bundled library of its name, which bundled policies need. Rename it, or mend it.'
    const replacements = this.documents.libraries.filter(({ replacesBundled }) => replacesBundled)
    return replacements.map(({ site }) => site.at('metadata', 'name').error(reason))
  }
}

function readConfig(file: string | undefined, flagMode: Mode | undefined): Config {
  const [document, second] = file === undefined ? [] : parsePolicyDocuments(readSourceText(file), file)
  if (second !== undefined) throw new Site(second).error('A config file holds one document.')
  return document === undefined
    ? new Config(flagMode)
    : new Config(flagMode, validate(document, configFormat), new Site(document))
}
