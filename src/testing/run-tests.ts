import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, sep } from 'node:path'
import { child, listAt, type KubeObject } from '../kube/object.js'
import { InputError } from '../manifests/input-error.js'
import type { Compiler } from '../policy/compile/compiler.js'
import { Site } from '../policy/source/code.js'
import { Faults } from '../policy/source/faults.js'
import { isTestFile, testFilesIn, type PolicySources } from '../policy/source/files.js'
import { needsOf } from '../policy/compile-set.js'
import { readPolicyFiles } from '../policy/load.js'
import { rulesOf, type Policy, type PolicySet, type Rule } from '../policy/policy-set.js'
import { parsePolicyDocuments, readSourceText, type PolicyDocument } from '../policy/source/policy-document.js'
import { selectionByTarget } from '../policy/selection.js'
import { validate } from '../policy/source/validate.js'
import { Case } from './case.js'
import { libraryTestFormat, testFormat, type Situation, type TestFile } from './format.js'
import { runCase, type CaseResult } from './run-case.js'
import { runLibraryCase } from './run-library-case.js'

const EXTENSION = /(\.test)?\.(ya?ml|json)$/i

export interface Gap {
  readonly rule: Rule
  readonly missing: 'firing' | 'quiet'
}

export interface TestRun {
  readonly results: readonly CaseResult[]
  readonly gaps: readonly Gap[]
  /** Test files and cases that could not be run. */
  readonly faults: readonly InputError[]
  readonly notices: PolicySet['notices']
}

/** What loading needs in order to test these folders or files. */
export function sourcesForTests(targets: readonly string[], others: PolicySources): PolicySources {
  const directories = targets.map((target) => (isTestFile(target) ? dirname(target) : target))
  return { ...others, directories: [...others.directories, ...directories] }
}

/** A policy's file stands for the test beside it. */
export function withTestsForPolicies(targets: readonly string[]): string[] {
  return targets.map((target) => {
    const tests = ['.test.yaml', '.test.yml'].map((ending) => target.replace(EXTENSION, ending))
    return tests.find((test) => existsSync(test)) ?? target
  })
}

export function runTests(targets: readonly string[], others: PolicySources, now: number): TestRun {
  const testFiles = [...new Set(targets.flatMap(testFilesIn))]
  const files = readPolicyFiles(sourcesForTests(targets, others))
  const all = files.compile()
  const stems = new Map(all.policies.map((policy) => [policy, stemOf(policy.position.file)]))
  const libraries = new Map(files.documents.libraries.map((one) => [stemOf(one.site.position.file), one]))
  const faults = new Faults()
  const stateByFile = new Map<string, KubeObject[]>()
  let compiler: Compiler | undefined

  const testPolicies = (document: PolicyDocument): CaseResult[] => {
    const stem = stemOf(document.file)
    const names = all.policies.filter((policy) => stems.get(policy) === stem).map(({ name }) => name)
    if (names.length === 0) throw nothingBeside(document, 'enabled policy')
    return faults.map(casesOf(validate(document, testFormat), document, stateByFile), (testCase) => {
      const { value, site } = testCase.setting('params')
      return runCase(testCase, only(names, value ? files.compile({ policies: names, values: value, site }) : all), now)
    })
  }
  const testLibrary = (document: PolicyDocument): CaseResult[] => {
    const library = libraries.get(stemOf(document.file))
    if (library === undefined) throw nothingBeside(document, 'library')
    return faults.map(casesOf(validate(document, libraryTestFormat), document, stateByFile), (testCase) =>
      runLibraryCase(testCase, library, (compiler ??= files.libraries())),
    )
  }
  const results = faults.map(faults.map(testFiles, readTestFile).flat(), (document) =>
    (isForLibrary(document) ? testLibrary : testPolicies)(document),
  )

  const roots = targets.map((target) => (statSync(target).isDirectory() ? realpathSync(target) : stemOf(target)))
  const isTargeted = (stem = ''): boolean => roots.some((root) => stem === root || stem.startsWith(root + sep))
  const targeted = all.policies.filter((policy) => isTargeted(stems.get(policy)))
  if (targeted.length === 0 && testFiles.length === 0)
    throw new InputError(`There is no policy in ${targets.join(', ')}.`)
  return { results: results.flat(), gaps: gapsIn(targeted, results.flat()), faults: faults.all(), notices: all.notices }
}

/** What a policy's file and its test have in common. */
function stemOf(file: string): string {
  return realpathSync(dirname(file)) + sep + basename(file).replace(EXTENSION, '')
}

function readTestFile(file: string): PolicyDocument[] {
  const documents = parsePolicyDocuments(readSourceText(file), file)
  if (documents.length === 0) throw new InputError('The test file is empty.', { file })
  return documents
}

function isForLibrary({ value }: PolicyDocument): boolean {
  return listAt(value, 'cases').some((spec) => child(spec, 'expression') !== undefined)
}

function nothingBeside({ file }: PolicyDocument, what: string): InputError {
  return new InputError(`There is no ${what} in a ${basename(stemOf(file))}.yaml beside this test.`, { file })
}

function casesOf<Spec extends Situation>(
  content: TestFile & { readonly cases: readonly Spec[] },
  document: PolicyDocument,
  stateByFile: Map<string, KubeObject[]>,
): Case<Spec>[] {
  const site = new Site(document)
  return content.cases.map((spec, position) => new Case(spec, site.at('cases', position), content, site, stateByFile))
}

function only(names: readonly string[], set: PolicySet): PolicySet {
  const policies = set.policies.filter(({ name }) => names.includes(name))
  const selectionFor = selectionByTarget(policies, [])
  return { ...set, policies, selectionFor, needs: needsOf(rulesOf({ policies })) }
}

function gapsIn(policies: readonly Policy[], results: readonly CaseResult[]): Gap[] {
  const id = ({ policy, name }: Rule): string => `${policy}/${name}`
  const covered = {
    firing: new Set(results.flatMap(({ fired }) => fired.map(id))),
    quiet: new Set(results.flatMap(({ quiet }) => quiet.map(id))),
  }
  return policies
    .flatMap(({ rules }) => rules)
    .flatMap((rule) => (['firing', 'quiet'] as const).map((missing) => ({ rule, missing })))
    .filter(({ rule, missing }) => !covered[missing].has(id(rule)))
}
