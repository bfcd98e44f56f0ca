// What the libraries define, one definition at a time, with authors' copies laid over the bundled ones.
import { createHash } from 'node:crypto'
import { namesOf } from '../../cel/ast.js'
import { isJsonList, isJsonObject, type Json } from '../../kube/object.js'
import type { Notice } from '../policy-set.js'
import { Code, type Site } from './code.js'
import type { Written } from './documents.js'
import type { FunctionSpec, IndexSpec, LibraryFile } from './formats.js'
import { isModule, qualifierOf } from './module-names.js'
import releasedDigests from './released-definitions.json' with { type: 'json' }

export type LibraryDocument = Written<LibraryFile>

/** A part of a table that no bundled file holds. */
export interface OwnEntries {
  readonly value: Json
  readonly site: Site
}

type Content =
  | { readonly section: 'data'; readonly spec: Json; readonly ownEntries: readonly OwnEntries[] }
  | { readonly section: 'let' | 'checks'; readonly spec: string | number | boolean }
  | { readonly section: 'functions'; readonly spec: FunctionSpec; readonly standIn?: string }
  | { readonly section: 'indexes'; readonly spec: IndexSpec | string }

export type Definition = Content & {
  readonly name: string
  /** A module's qualifier, or one of the two homes of flat names. */
  readonly home: string
  /** The file that it is written in, whose imports it sees. */
  readonly file: LibraryDocument
  readonly site: Site
}

export const DEPRECATED_HOME = '<deprecated>'
export const AUTHORS_HOME = '<authors>'

const SECTIONS = ['data', 'checks', 'let', 'functions', 'indexes'] as const
const RELEASED: ReadonlySet<string> = new Set(releasedDigests)

export function homeOf({ content, replacesBundled }: LibraryDocument): string {
  if (isModule(content)) return qualifierOf(content.metadata.name)
  return content.spec.deprecated || replacesBundled ? DEPRECATED_HOME : AUTHORS_HOME
}

/** Bundled libraries must come first. */
export function definitionsOf(files: readonly LibraryDocument[], notices: Notice[]): Definition[] {
  const bundled = new Map(
    files.flatMap((file) => (file.bundled ? writtenIn(file) : [])).map((one) => [keyOf(one), one]),
  )
  const originals = new Map(bundled)
  const overridden = new Set<string>()
  const added: Definition[] = []
  for (const own of files.flatMap((file) => (file.bundled ? [] : writtenIn(file)))) {
    const key = keyOf(own)
    const original = bundled.get(key)
    const isOfReleasedCopy = own.home === DEPRECATED_HOME && !own.file.content.spec.deprecated
    if (isOfReleasedCopy && isAsReleased(own.name, own.spec)) continue
    if (original !== undefined && digestOf(own.name, own.spec) === digestOf(own.name, original.spec)) continue
    // A second override is left to clash with the first.
    if (original === undefined || overridden.has(key)) added.push(own)
    else if (!isOfReleasedCopy) bundled.set(key, own)
    else if (!overrideDeprecated(original, own, bundled)) notices.push(reachesNoPolicy(own))
    overridden.add(key)
  }
  for (const [key, own] of bundled) if (sharesNoEntry(own, originals.get(key))) notices.push(dropsEveryEntry(own))
  return [...bundled.values(), ...added]
}

/** What a copy left as it was is no override, so it gets every later correction. */
export function isAsReleased(name: string, spec: unknown): boolean {
  return RELEASED.has(digestOf(name, spec))
}

/** Helm sorts keys and folds lines anew, which changes nothing. */
export function digestOf(name: string, spec: unknown): string {
  const text = JSON.stringify([name, spec], (_, value: unknown) => {
    if (typeof value === 'string') return value.trim().replace(/\s+/g, ' ')
    const isMap = typeof value === 'object' && value !== null && !Array.isArray(value)
    return isMap ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
  })
  return createHash('sha256').update(text).digest('base64url').slice(0, 10)
}

/** The expression or index for which a deprecated definition is only another name, such as `ingress.paths(object)`. */
export function successorOf(definition: Definition): { readonly name: string; readonly text: string } | undefined {
  const { section, spec, site } = definition
  if (section === 'indexes') return typeof spec === 'string' ? { name: spec, text: spec } : undefined
  const text = section === 'functions' ? spec.return : spec
  if (typeof text !== 'string' || section === 'data') return undefined
  const { expression } = new Code(text, site)
  const isPlainCall = expression.kind === 'call' && expression.args.every(({ kind }) => kind === 'identifier')
  const name = isPlainCall ? expression.name : (namesOf(expression)[0] ?? '')
  return name.includes('.') && expression.kind !== 'select' ? { name, text } : undefined
}

/** Carries an edit to the module that now has the definition. False if none has. */
function overrideDeprecated(original: Definition, own: Definition, bundled: Map<string, Definition>): boolean {
  const [home = '', name = ''] = successorOf(original)?.name.split('.') ?? []
  const targetFunction = bundled.get(keyOf({ home, name, section: 'functions' }))
  const moved = { ...own, home, name }
  if (targetFunction?.section !== 'functions' && bundled.has(keyOf(moved))) {
    bundled.set(keyOf(moved), moved)
    return true
  }
  bundled.set(keyOf(own), own)
  if (targetFunction?.section !== 'functions' || arityOf(own) !== arityOf(original)) return false
  bundled.set(keyOf(targetFunction), { ...targetFunction, standIn: own.name })
  return true
}

function arityOf({ section, spec }: Definition): number | undefined {
  return section === 'functions' ? (spec.args ?? []).length : undefined
}

function reachesNoPolicy({ name, site }: Definition): Notice {
  const message = `The bundled policies no longer use "${name}", so this edit reaches only your own files.`
  return { message, position: site.position }
}

/** A table that keeps nothing of the one that it overrides was most likely meant to add to it. */
function sharesNoEntry(own: Definition, original: Definition | undefined): boolean {
  if (own === original || own.section !== 'data' || original?.section !== 'data') return false
  const entriesOf = (table: Json): string[] =>
    isJsonList(table) ? table.map((entry) => digestOf('', entry)) : isJsonObject(table) ? Object.keys(table) : []
  const [kept, former] = [new Set(entriesOf(own.spec)), entriesOf(original.spec)]
  return kept.size > 0 && former.length > 0 && !former.some((entry) => kept.has(entry))
}

function dropsEveryEntry({ name, site }: Definition): Notice {
  const message = `This replaces every bundled entry of ${name}. To add to them, use "tables" in the config.`
  return { message, position: site.position }
}

/** Tables and steps are both variables, so one may override the other. */
function keyOf({ home, section, name }: Pick<Definition, 'home' | 'section' | 'name'>): string {
  return `${home} ${section === 'data' ? 'let' : section} ${name}`
}

function writtenIn(file: LibraryDocument): Definition[] {
  const home = homeOf(file)
  return SECTIONS.flatMap((section) =>
    Object.entries<unknown>(file.content.spec[section] ?? {}).map(([name, spec]) => {
      const site = file.site.at('spec', section, name)
      const ownEntries = file.bundled ? [] : [{ value: spec, site }]
      return { section, name, spec, home, file, site, ...(section === 'data' && { ownEntries }) } as Definition
    }),
  )
}
