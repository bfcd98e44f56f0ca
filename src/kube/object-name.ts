/** An object as people name it. */
export interface ObjectName {
  readonly kind: string
  readonly namespace: string
  readonly name: string
}

export function objectLabel({ kind, namespace, name }: ObjectName): string {
  return `${kind} ${namespace === '' ? '' : `${namespace}/`}${name === '' ? '(unnamed)' : name}`
}

/** `a, b, c and 4 more`. */
export function someNames(names: readonly string[], shown = 3): string {
  const more = names.length - shown
  return names.slice(0, shown).join(', ') + (more > 0 ? ` and ${more} more` : '')
}
