/** Computes a value when it is first asked for, and again only if that threw. */
export function lazy<Value extends object>(compute: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= compute())
}
