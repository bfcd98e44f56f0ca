import { messageOf, statusOf } from './api-client.js'

/** Something that the server would not show. */
export interface Unread {
  /** `Secret`, or `Secret in namespace shop`. */
  readonly what: string
  readonly reason: string
  /** For any cause but a lack of permission, which is the only one that a user can have meant. */
  readonly failed?: true
}

export function unreadFor(what: string, failure: unknown, reason = messageOf(failure)): Unread {
  return statusOf(failure) === 403 ? { what, reason } : { what, reason, failed: true }
}
