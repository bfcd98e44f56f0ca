export type Json = null | boolean | number | string | readonly Json[] | JsonObject

export interface JsonObject {
  readonly [key: string]: Json
}

/** Any Kubernetes object. Nothing about its shape is trusted: it is read through the functions here. */
export type KubeObject = JsonObject

/** The label in which the API server repeats the name of every namespace. */
export const NAME_LABEL = 'kubernetes.io/metadata.name'

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function isJsonList(value: unknown): value is readonly Json[] {
  return Array.isArray(value)
}

/** Own properties only: `constructor` is a legal label. */
export function child(parent: Json | undefined, step: string | number): Json | undefined {
  if (typeof step === 'number') return isJsonList(parent) ? parent[step] : undefined
  return isJsonObject(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined
}

export function valueAt(root: Json | undefined, path: readonly (string | number)[]): Json | undefined {
  let value = root
  for (const step of path) value = child(value, step)
  return value
}

/** The string at the path, or ''. */
export function stringAt(root: Json | undefined, ...path: (string | number)[]): string {
  const value = valueAt(root, path)
  return typeof value === 'string' ? value : ''
}

/** The number at the path, if there is one. */
export function numberAt(root: Json | undefined, ...path: (string | number)[]): number | undefined {
  const value = valueAt(root, path)
  return typeof value === 'number' ? value : undefined
}

/** The strings in the list at the path. */
export function stringsAt(root: Json | undefined, ...path: (string | number)[]): string[] {
  return listAt(root, ...path).filter((item) => typeof item === 'string')
}

/** The list at the path, or an empty one. */
export function listAt(root: Json | undefined, ...path: (string | number)[]): readonly Json[] {
  const value = valueAt(root, path)
  return isJsonList(value) ? value : []
}

/** The map at the path, or an empty one. */
export function objectAt(root: Json | undefined, ...path: (string | number)[]): JsonObject {
  const value = valueAt(root, path)
  return isJsonObject(value) ? value : {}
}

export function nameOf(object: KubeObject): string {
  return stringAt(object, 'metadata', 'name')
}

export function namespaceOf(object: KubeObject): string {
  return stringAt(object, 'metadata', 'namespace')
}

/** NAMESPACE/NAME. */
export function idOf(object: KubeObject): string {
  return `${namespaceOf(object)}/${nameOf(object)}`
}

export function isTerminating(object: KubeObject | null): boolean {
  return stringAt(object, 'metadata', 'deletionTimestamp') !== ''
}
