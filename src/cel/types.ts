import type { Call, Expression } from './ast.js'

export type Type = Form & {
  /** `orValue` may be given a value of another type, as it may be for `dyn`. */
  readonly allowsAnyFallback?: true
}

type Form =
  | { readonly kind: 'dyn' | 'null' | 'bool' | 'int' | 'uint' | 'double' | 'bytes' }
  | { readonly kind: 'string'; readonly values?: readonly string[] }
  | { readonly kind: 'list'; readonly element: Type }
  | { readonly kind: 'map'; readonly key: Type; readonly value: Type }
  | { readonly kind: 'optional'; readonly value: Type }
  | { readonly kind: 'opaque'; readonly name: string }
  | RecordType

/** A map whose keys are known, so that a misspelt one is found at load. Lazy, since schemas refer to themselves. */
export interface RecordType {
  readonly kind: 'record'
  readonly name: string
  field(name: string): Type | undefined
  fieldNames(): readonly string[]
}

/** The host's side of type checking; the counterpart of `Environment`. */
export interface TypeEnvironment {
  /** Kubernetes takes `{'a': 1}` for a map, in which any key may be sought, and compares an optional with null. */
  readonly isKubernetes?: boolean
  variable(name: string): Type | undefined
  call(call: Call, checkArgument: (argument: Expression) => Type): Type | undefined
}

export const dyn: Type = { kind: 'dyn' }
export const bool: Type = { kind: 'bool' }
export const int: Type = { kind: 'int' }
export const double: Type = { kind: 'double' }
export const string: Type = { kind: 'string' }

/** A field such as a memory limit. It is written as a number or a string, and read as a string that has no order. */
export const quantityText: Type = { kind: 'dyn' }

/** A string that is one of these, or empty. */
export function enumOf(values: readonly string[]): Type {
  return { kind: 'string', values: [...new Set(values)] }
}

export function listOf(element: Type): Type {
  return { kind: 'list', element }
}

export function mapOf(value: Type, key: Type = string): Type {
  return { kind: 'map', key, value }
}

export function optionalOf(value: Type): Type {
  return { kind: 'optional', value }
}

export function recordOf(name: string, fields: Readonly<Record<string, Type>>): RecordType {
  return {
    kind: 'record',
    name,
    field: (field) => (Object.hasOwn(fields, field) ? fields[field] : undefined),
    fieldNames: () => Object.keys(fields),
  }
}
