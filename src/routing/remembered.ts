/** A function that works out its answer once for each key. A comparison asks for the same ones thousands of times. */
export function remembered<Key, Answer>(work: (key: Key) => Answer): (key: Key) => Answer {
  const answers = new Map<Key, Answer>()
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key))
    return answers.get(key) as Answer
  }
}
