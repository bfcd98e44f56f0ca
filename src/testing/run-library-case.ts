import { display, equals, toJson } from '../cel/convert.js'
import { Failure, Optional, Unknown, type Value } from '../cel/values.js'
import type { Compiler } from '../policy/compile/compiler.js'
import { Code } from '../policy/source/code.js'
import type { LibraryDocument } from '../policy/source/definitions.js'
import { qualifiedBy } from '../policy/source/module-names.js'
import { compileStandalone } from '../policy/standalone-expression.js'
import type { Case } from './case.js'
import type { Difference } from './compare.js'
import type { LibraryCase } from './format.js'
import type { CaseResult } from './run-case.js'
import { sceneOf } from './scene.js'

/** Evaluates the case's expression as if it stood in the library. */
export function runLibraryCase(testCase: Case<LibraryCase>, file: LibraryDocument, compiler: Compiler): CaseResult {
  const { spec, site } = testCase
  const code = new Code(spec.expression, site.at('expression').qualifying(qualifiedBy(file.content.spec.imports)))
  const expression = compileStandalone(code, compiler.library.scopeFor(file), compiler)
  const { request, kinds, view, indexErrors } = sceneOf(testCase, expression)
  const result = expression.evaluate(request, kinds.of(request.object), view)
  const outcome = { case: testCase, ignored: [], fired: [], quiet: [] }
  if (result instanceof Failure && !(result instanceof Unknown)) {
    return { ...outcome, differences: [], errors: [...indexErrors, `the expression failed: ${result.message}`] }
  }
  const actual = result instanceof Unknown ? 'unknown' : result instanceof Optional ? (result.value ?? null) : result
  const differences: Difference[] = [
    { sign: '-', text: shown(spec.value) },
    { sign: '+', text: shown(actual) },
  ]
  return { ...outcome, differences: equals(actual, spec.value) ? [] : differences, errors: indexErrors }
}

function shown(value: Value): string {
  const json = toJson(value)
  return json === undefined ? display(value) : JSON.stringify(json)
}
