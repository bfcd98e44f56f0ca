import type { Value } from '../../cel/values.js'
import type { Kind, KindRegistry } from '../../kube/kinds.js'
import { formatPosition } from '../../manifests/input-error.js'
import type { OwnEntries } from '../source/definitions.js'
import { Code, type Body, type Site } from '../source/code.js'

export const ROOT_NAMES = ['object', 'oldObject', 'podSpec', 'podMeta', 'request', 'cluster'] as const
export type RootName = (typeof ROOT_NAMES)[number]

/** A lazy `let`, a `when`, or the list of a loop. */
export interface Step {
  readonly role: 'step'
  readonly name: string
  readonly code: Code
  readonly scope: Scope
  readonly slot: number
}

export interface Loop {
  readonly role: 'loop'
  readonly name: string
  readonly list: Step
  readonly slot: number
  readonly positionSlot: number
}

export interface Argument {
  readonly role: 'argument'
  readonly name: string
  readonly slot: number
}

/** A library's table, or a policy's params. */
export interface Constant {
  readonly role: 'constant'
  readonly name: string
  readonly value: Value
  readonly table?: { readonly site: Site; readonly ownEntries: readonly OwnEntries[] }
}

export type Variable = { readonly role: 'root'; readonly name: RootName } | Constant | Step | Loop | Argument

export interface LibraryFunction {
  readonly name: string
  readonly args: readonly Argument[]
  readonly body: Body
  readonly scope: Scope
  readonly site: Site
  /** An author's edit of the flat definition that it replaced, which answers for the object under review. */
  readonly standIn?: () => Declared | undefined
}

export interface LibraryIndex {
  readonly name: string
  readonly kinds: readonly Kind[]
  readonly when: Code | undefined
  readonly keys: Code | undefined
  readonly value: Body
  readonly scope: Scope
  readonly site: Site
  readonly sameAs?: LibraryIndex
}

/** What a definition of a library becomes. */
export type Declared = Constant | Step | LibraryFunction | LibraryIndex

export class Slots {
  count = 0

  allocate(): number {
    return this.count++
  }

  /** A definition that nothing compiles gets no slot, which keeps frames small. */
  giveOnUse<const Holder extends object>(holder: Holder): Holder & { readonly slot: number } {
    let slot: number | undefined
    const get = (): number => (slot ??= this.allocate())
    return Object.defineProperty(holder, 'slot', { get }) as Holder & { readonly slot: number }
  }
}

/** Things by unique name, where a second of one name is an error that points at both. They hide the `outer` ones. */
export class Names<Item> {
  private readonly entries = new Map<string, { readonly item: Item; readonly site: Site }>()

  constructor(private readonly outer: readonly Names<Item>[] = []) {}

  add(name: string, item: Item, site: Site): void {
    this.refuse(name, site)
    this.entries.set(name, { item, site })
  }

  adopt(newName: string, other: Names<Item>, name: string): void {
    const entry = other.entries.get(name)
    if (entry !== undefined) this.entries.set(newName, entry)
  }

  refuse(name: string, site: Site): void {
    const earlier = this.entries.get(name)?.site.position
    if (earlier !== undefined) throw site.error(`The name "${name}" is taken, at ${formatPosition(earlier)}.`, 'key')
  }

  get(name: string): Item | undefined {
    let item = this.entries.get(name)?.item
    for (const names of this.outer) item ??= names.get(name)
    return item
  }

  names(): string[] {
    return [...this.entries.keys(), ...this.outer.flatMap((names) => names.names())]
  }

  ownItems(): Item[] {
    return [...this.entries.values()].map(({ item }) => item)
  }
}

/** What an expression can name besides variables. */
export interface Vocabulary {
  readonly functions: Names<LibraryFunction>
  readonly indexes: Names<LibraryIndex>
  readonly kinds: KindRegistry
  readonly isAuthors?: boolean
  /** Of a deprecated library, or an author's copy of one. */
  readonly isDeprecated?: boolean
}

type Bindings = Readonly<Record<string, string | number | boolean>>

const ROOTS = new Map<string, Variable>(ROOT_NAMES.map((name) => [name, { role: 'root', name }]))

/** The variables of the libraries, a function, an index, a policy or a rule. */
export class Scope {
  private readonly variables: Names<Variable>
  private readonly isOfLibraries: boolean

  constructor(
    private readonly slots: Slots,
    readonly vocabulary: Vocabulary,
    private readonly parents: readonly Scope[] = [],
  ) {
    this.variables = new Names(parents.map(({ variables }) => variables))
    this.isOfLibraries = vocabulary !== parents[0]?.vocabulary
  }

  child(): Scope {
    return new Scope(this.slots, this.vocabulary, [this])
  }

  lookUp(name: string): Variable | undefined {
    return this.variables.get(name) ?? ROOTS.get(name)
  }

  names(): string[] {
    return [...this.variables.names(), ...ROOT_NAMES]
  }

  steps(): Step[] {
    return this.variables.ownItems().flatMap((variable) => {
      if (variable.role === 'loop') return variable.list
      return variable.role === 'step' ? variable : []
    })
  }

  declare<Declared extends Variable>(variable: Declared, site: Site): Declared {
    const { name, role } = variable
    // A function that takes `object` reads like a rule about it.
    if (ROOTS.has(name) && (role !== 'argument' || name === 'cluster')) {
      throw site.error(`The name "${name}" is built in.`, 'key')
    }
    if (!this.isOfLibraries && site.isQualified?.(name)) throw site.error(`"${name}" is the name of an import.`, 'key')
    // A library's name may be hidden, or a name added to a bundled library would break authors' policies.
    for (const parent of this.parents) if (!parent.isOfLibraries) parent.variables.refuse(name, site)
    this.variables.add(name, variable, site)
    return variable
  }

  /** Gives what another scope has under one name a new name here. A variable, a function and an index may share one. */
  adopt(newName: string, other: Scope, name: string): void {
    this.variables.adopt(newName, other.variables, name)
    this.vocabulary.functions.adopt(newName, other.vocabulary.functions, name)
    this.vocabulary.indexes.adopt(newName, other.vocabulary.indexes, name)
  }

  /** A step that has no name in the scope. */
  step(name: string, text: Bindings[string], site: Site): Step {
    return this.slots.giveOnUse({ role: 'step', name, code: new Code(text, site), scope: this })
  }

  declareSteps(bindings: Bindings | undefined, site: Site): void {
    for (const [name, text] of Object.entries(bindings ?? {})) {
      this.declare(this.step(name, text, site.at(name)), site.at(name))
    }
  }

  declareLoops(bindings: Bindings | undefined, site: Site): Loop[] {
    return Object.entries(bindings ?? {}).map(([name, text]) => {
      const list = this.step(name, text, site.at(name))
      const slots = { slot: this.slots.allocate(), positionSlot: this.slots.allocate() }
      return this.declare({ role: 'loop', name, list, ...slots }, site.at(name))
    })
  }

  declareArgument(name: string, site: Site): Argument {
    return this.declare(this.slots.giveOnUse({ role: 'argument', name }), site)
  }
}
