/** An object as people name it. */
export interface ObjectName {
  readonly kind: string
  readonly namespace: string
  readonly name: string
}

export function objectLabel({ kind, namespace, name }: ObjectName): string {
  return `${kind} ${namespace === '' ? '' : `${namespace}/`}${name === '' ? '(unnamed)' : name}`
}
