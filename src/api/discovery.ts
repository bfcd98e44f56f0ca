import type { JsonObject } from '../kube/object.js'
import { statusOf, type ApiClient, type CallOptions } from './api-client.js'

/** Gets a document of the API server's discovery; an empty one if there is none at the path. */
export type Discover = (path: string) => Promise<JsonObject>

export function discovery(client: ApiClient, options: CallOptions = {}): Discover {
  return (path) =>
    client.call('GET', path, options).catch((thrown: unknown) => {
      if (statusOf(thrown) === 404) return {}
      throw thrown
    })
}

const answersByClient = new WeakMap<ApiClient, Map<string, { asked: number; answer: Promise<JsonObject> }>>()

/** Shares each answer for a time, so that waiting for many kinds costs the server no more than waiting for one. */
export function sharedDiscovery(client: ApiClient, maxAgeMs: number): Discover {
  const answers = answersByClient.get(client) ?? new Map<string, { asked: number; answer: Promise<JsonObject> }>()
  answersByClient.set(client, answers)
  return (path) => {
    const [earlier, now] = [answers.get(path), performance.now()]
    if (earlier !== undefined && now - earlier.asked < maxAgeMs) return earlier.answer
    const answer = discovery(client)(path)
    answers.set(path, { asked: now, answer })
    return answer
  }
}
