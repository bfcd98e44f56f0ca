import { readFile } from 'node:fs/promises'
import { Agent as HttpAgent, request as httpRequest, type ClientRequest, type RequestOptions } from 'node:http'
import { Agent as HttpsAgent, request as httpsRequest, type RequestOptions as HttpsRequestOptions } from 'node:https'
import type { Credentials } from './credentials.js'

/** The sockets to one API server under one set of credentials. */
export class Connection {
  private readonly requests = new Set<ClientRequest>()

  private constructor(
    readonly credentials: Credentials,
    private readonly agent: HttpAgent,
  ) {}

  static async open(credentials: Credentials): Promise<Connection> {
    return new Connection(credentials, await agentFor(credentials))
  }

  /** The caller ends the request. */
  async begin(
    path: string,
    options: Omit<RequestOptions, 'headers'> & { headers: Record<string, string> },
  ): Promise<ClientRequest> {
    const { server, tls, tokenFile } = this.credentials
    const headers = { ...this.credentials.headers, ...options.headers }
    if (tokenFile !== undefined) headers.Authorization = `Bearer ${(await readFile(tokenFile, 'utf8')).trim()}`
    const send = server.startsWith('https:') ? httpsRequest : httpRequest
    const request = send(server + path, { ...tls, ...options, headers, agent: this.agent })
    this.requests.add(request)
    return request.once('close', () => this.requests.delete(request))
  }

  /** Fails every request with `reason`, and closes the idle sockets. Later requests open new ones. */
  drop(reason: Error): void {
    for (const request of this.requests) request.destroy(reason)
    this.agent.destroy()
  }
}

async function agentFor({ server, proxyUrl, tls }: Credentials): Promise<HttpAgent> {
  if (proxyUrl === undefined) return new (server.startsWith('https:') ? HttpsAgent : HttpAgent)({ keepAlive: true })
  const { KubeConfig } = await import('@kubernetes/client-node')
  const config = new KubeConfig()
  config.loadFromClusterAndUser({ name: 'proxied', server, proxyUrl, skipTLSVerify: false }, { name: 'proxied' })
  const options: HttpsRequestOptions = { ...tls }
  await config.applyToHTTPSOptions(options)
  return options.agent as HttpAgent
}
