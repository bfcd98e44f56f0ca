/** A function that works out its answer once for each key, and starts afresh when it holds `limit` answers. */
export function remembered<Key, Answer>(work: (key: Key) => Answer, limit = Infinity): (key: Key) => Answer {
  const answers = new Map<Key, Answer>()
  return (key) => {
    if (answers.size >= limit) answers.clear()
    if (!answers.has(key)) answers.set(key, work(key))
    return answers.get(key) as Answer
  }
}

/** The same for keys that are objects, and only while each lives. Such an object must never change. */
export function perObject<Key extends object, Answer>(work: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new WeakMap<Key, Answer>()
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key))
    return answers.get(key) as Answer
  }
}

/** Computes a value when it is first asked for, and again only if that threw. */
export function lazy<Value extends object>(compute: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= compute())
}
