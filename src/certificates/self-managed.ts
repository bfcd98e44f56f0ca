import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, statusOf, type ApiClient } from '../api/api-client.js'
import { nameOf, stringAt, valueAt, type JsonObject, type KubeObject } from '../kube/object.js'
import { authoritiesByWebhook, caBundlePatch } from './ca-bundle.js'
import type { CertifiedKey } from './certified-key.js'
import { NamedObject } from './named-object.js'
import { isSignedBy, nextStep } from './rotation.js'
import { hasKnownFormat, readSecret, secretData, type StoredCertificates } from './stored-certificates.js'

/** On the Secret, with any value, it asks for a rotation now. It is removed once that has begun. */
const ROTATE_ANNOTATION = 'portcullis/rotate'

/** Watches bring changes at once, so polls are for the steps that time brings on, and for lost watches. */
const MAX_POLL_MS = 15_000

/** Each wait of a rotation, a twelfth of the lifetime or more, then spans several polls. */
const POLLS_PER_LIFETIME = 60

/** A replica that has no certificate yet is not ready, so it tries again soon. */
const RETRY_MS = 1000

/** Bounds the load on the API server if another controller keeps undoing the caBundle. */
const MIN_PAUSE_MS = 100

/**
 * Helm deletes the Secret a moment before the right to make it, when the certificate is to come from elsewhere. A copy
 * made in between would stay behind, and keep Helm from ever making that Secret again.
 */
const RECREATE_DELAY_MS = 5000

const ADMISSION_API = '/apis/admissionregistration.k8s.io/v1'

export interface SelfManagedOptions {
  readonly api: Pick<ApiClient, 'call' | 'watch'>
  readonly namespace: string
  readonly secret: string
  readonly service: string
  /** The name of both the mutating and the validating one. */
  readonly webhookConfiguration: string
  readonly lifetimeMs: number
  readonly log: Record<'info' | 'warn', (fields: object, message: string) => void>
  /** Called after each attempt to bring the cluster up to date, with the error if it failed. */
  readonly onSync: (error?: Error) => void
}

/**
 * Keeps a serving certificate in a Secret, and its authority in the webhook configurations. There is no leader: every
 * replica runs the same steps, and each write names the version it read, so of two that race, one loses and reads again.
 */
export class SelfManagedCertificate {
  private readonly stopping = new AbortController()
  private readonly secret: NamedObject
  private readonly configurations: readonly NamedObject[]
  private changed = new AbortController()
  private remembered: StoredCertificates | undefined
  private served: CertifiedKey | undefined
  /** Since when the Secret has held this content with its bundle published, on the monotonic clock. */
  private settled: { readonly content: string; readonly since: number } | undefined
  /** Since when the Secret has been absent, on the same clock. */
  private missingSince: number | undefined
  private lastFailure = ''

  constructor(private readonly options: SelfManagedOptions) {
    const object = (path: string, name: string): NamedObject =>
      new NamedObject(options.api, path, name, this.stopping.signal)
    this.secret = object(`/api/v1/namespaces/${encodeURIComponent(options.namespace)}/secrets`, options.secret)
    this.configurations = ['validating', 'mutating'].map((type) =>
      object(`${ADMISSION_API}/${type}webhookconfigurations`, options.webhookConfiguration),
    )
  }

  /** Returns at once. `serve` gets the first certificate and each new one, and only when the caBundle vouches for it. */
  start(serve: (pair: CertifiedKey) => void): void {
    for (const object of [this.secret, ...this.configurations]) void object.follow(() => this.changed.abort())
    void this.run(serve)
  }

  stop(): void {
    this.stopping.abort()
    this.changed.abort()
  }

  private async run(serve: (pair: CertifiedKey) => void): Promise<void> {
    const pollMs = Math.min(MAX_POLL_MS, this.options.lifetimeMs / POLLS_PER_LIFETIME)
    while (!this.stopping.signal.aborted) {
      // Renewed first, so that a change made during the attempt cuts the wait after it short.
      this.changed = new AbortController()
      const succeeded = await this.attempt(serve)
      await sleep(MIN_PAUSE_MS)
      const waitMs = succeeded && this.missingSince === undefined ? pollMs : Math.min(pollMs, RETRY_MS)
      await sleep(waitMs, undefined, { signal: this.changed.signal }).catch(() => undefined)
    }
  }

  private async attempt(serve: (pair: CertifiedKey) => void): Promise<boolean> {
    try {
      await this.sync(serve)
      this.lastFailure = ''
      this.options.onSync()
      return true
    } catch (thrown) {
      this.settled = undefined
      const lostRace = statusOf(thrown) === 409
      if (!lostRace && !this.stopping.signal.aborted) this.report(messageOf(thrown))
      return false
    }
  }

  private report(failure: string): void {
    if (failure !== this.lastFailure) {
      this.options.log.warn({ secret: this.secret.name, error: failure }, 'cannot keep the certificate current')
    }
    this.lastFailure = failure
    this.options.onSync(new Error(failure))
  }

  private async sync(serve: (pair: CertifiedKey) => void): Promise<void> {
    // Read before the Secret. A bundle that another replica publishes later then makes the patch below fail, rather
    // than be overwritten with an older one.
    const read = await Promise.all(this.configurations.map((object) => object.get()))
    // One that is absent was deleted to turn Portcullis off, or is yet to be installed.
    const configurations = read.filter((configuration) => configuration !== undefined)
    const published = configurations.flatMap(authoritiesByWebhook)
    const publish = (certificates: StoredCertificates): Promise<unknown> =>
      Promise.all(this.configurations.map((object, position) => this.publish(object, read[position], certificates)))

    const found = await this.secret.get()
    this.missingSince = found === undefined ? (this.missingSince ?? performance.now()) : undefined
    const isJustDeleted = this.missingSince !== undefined && performance.now() - this.missingSince < RECREATE_DELAY_MS
    if (isJustDeleted && this.remembered !== undefined) {
      await publish(this.remembered)
      return
    }
    const secret = found ?? (await this.createSecret(configurations[0]))
    const stored = hasKnownFormat(secret) ? await this.advance(secret, published.flat()) : readSecret(secret)
    const { current } = stored
    if (current === undefined) throw new Error('the Secret is of a later format, and holds no certificate')
    this.remembered = stored

    // If it is trusted already, being unable to publish must not keep a new replica from serving.
    if (published.every((authorities) => authorities.some((authority) => isSignedBy(current, authority)))) {
      this.offer(current, serve)
    }
    await publish(stored)
    this.offer(current, serve)
    const content = JSON.stringify(stored)
    if (this.settled?.content !== content) this.settled = { content, since: performance.now() }
  }

  /** The owner has it collected on uninstall, since whatever installed Portcullis does not know this copy as its own. */
  private createSecret(owner: KubeObject | undefined): Promise<KubeObject> {
    const reference = (object: KubeObject): KubeObject => ({
      apiVersion: stringAt(object, 'apiVersion'),
      kind: stringAt(object, 'kind'),
      name: nameOf(object),
      uid: stringAt(object, 'metadata', 'uid'),
    })
    const metadata = { name: this.secret.name, ownerReferences: owner === undefined ? [] : [reference(owner)] }
    return this.secret.patch('apply-patch+yaml', { apiVersion: 'v1', kind: 'Secret', metadata })
  }

  /** Takes the step that is due, if any, and gives what the Secret holds afterwards. */
  private async advance(secret: KubeObject, published: readonly string[]): Promise<StoredCertificates> {
    const { namespace, service, lifetimeMs, log } = this.options
    const stored = readSecret(secret)
    const step = await nextStep({
      stored,
      remembered: this.remembered,
      published,
      settledMs: this.settled?.content === JSON.stringify(stored) ? performance.now() - this.settled.since : 0,
      rotationRequested: valueAt(secret, ['metadata', 'annotations', ROTATE_ANNOTATION]) !== undefined,
      name: `${service}.${namespace}.svc`,
      lifetimeMs,
      now: Date.now(),
    })
    if (step === undefined) return stored

    const resourceVersion = stringAt(secret, 'metadata', 'resourceVersion')
    const annotations: JsonObject = step.name === 'staged' ? { [ROTATE_ANNOTATION]: null } : {}
    const patch = { metadata: { resourceVersion, annotations }, data: secretData(step.result) }
    const written = await this.secret.patch('merge-patch+json', patch)
    log.info({ secret: this.secret.name, step: step.name }, 'updated the certificate Secret')
    return readSecret(written)
  }

  private async publish(
    object: NamedObject,
    configuration: KubeObject | undefined,
    { authorities }: StoredCertificates,
  ): Promise<void> {
    const patch = configuration === undefined ? undefined : caBundlePatch(configuration, authorities)
    if (patch === undefined) return
    this.settled = undefined
    await object.patch('strategic-merge-patch+json', patch)
    this.options.log.info({ kind: stringAt(configuration, 'kind'), name: object.name }, 'wrote the caBundle')
  }

  private offer(pair: CertifiedKey, serve: (pair: CertifiedKey) => void): void {
    if (pair.cert === this.served?.cert) return
    serve(pair)
    this.served = pair
  }
}
