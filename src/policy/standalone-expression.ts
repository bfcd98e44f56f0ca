import { BudgetExhausted } from '../cel/meter.js'
import { EvaluationError, type Result } from '../cel/values.js'
import type { AdmissionRequest } from '../kube/admission-request.js'
import type { ClusterNeeds, ClusterView } from '../kube/cluster-view.js'
import type { Kind, KindRegistry } from '../kube/kinds.js'
import { STEPS_PER_RULE } from './budget.js'
import { Code, Site } from './source/code.js'
import { needsOf } from './compile-set.js'
import { positionAt } from './source/policy-document.js'
import { TypeChecker } from './check/type-checker.js'
import type { Compiler } from './compile/compiler.js'
import type { Scope } from './compile/scope.js'
import { Uses } from './compile/uses.js'
import { SlotValues } from './slot-values.js'

export interface StandaloneExpression {
  readonly kinds: KindRegistry
  readonly needs: ClusterNeeds
  /** Throws what loading would, if the expression stood in a rule for these kinds. */
  check(kinds: readonly Kind[]): void
  evaluate(request: AdmissionRequest, kind: Kind, view: ClusterView): Result
}

/** An expression from the command line, which sees every flat name and every module. */
export function compileFromText(text: string, compiler: Compiler): StandaloneExpression {
  const file = '<expression>'
  const site = new Site({
    file,
    value: text,
    locate: (_, aim) => positionAt(text, file, typeof aim === 'number' ? aim : 0),
  })
  const { library } = compiler
  const isExport = (qualifier: string, member = ''): boolean => library.exports(qualifier, member)
  return compileStandalone(new Code(text, site.qualifying(isExport)), library.scopeOfAll(), compiler)
}

/** An expression outside any policy. */
export function compileStandalone(code: Code, scope: Scope, compiler: Compiler): StandaloneExpression {
  const { kinds, slots } = compiler.library
  const uses = new Uses()
  const evaluate = compiler.body(code, scope, uses)

  return {
    kinds: kinds.all,
    needs: needsOf([{ uses: () => uses }]),
    check: (subjects) => void new TypeChecker(compiler).code(code, scope, subjects),
    evaluate(request, kind, view) {
      try {
        return evaluate({
          request,
          kind,
          view,
          slots: new SlotValues(slots.count),
          remainingSteps: STEPS_PER_RULE,
        })
      } catch (thrown) {
        if (thrown instanceof BudgetExhausted) return new EvaluationError(thrown.message)
        throw thrown
      }
    },
  }
}
