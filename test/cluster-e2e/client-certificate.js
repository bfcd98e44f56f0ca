// Sets the API server up as docs/guides/install.md says, to show a client certificate when Portcullis asks for one.
import { writeFileSync } from 'node:fs'
import { request } from 'node:https'
import { join } from 'node:path'
import { createAuthority, issueCertificate } from '#dist/certificates/issue.js'
import { RELEASE } from '../support/helm.js'

export const SERVICE_HOST = `${RELEASE}.${RELEASE}.svc`

export const validForADay = () => ({ now: Date.now(), lifetimeMs: 86_400_000 })

/** Resolves with the status, or rejects if the connection is refused. */
export function callWithoutCertificate(address, ca) {
  const options = { host: address, servername: SERVICE_HOST, ca, method: 'POST', path: '/validate' }
  return new Promise((resolve, reject) => {
    request(options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end()
  })
}

/** Resolves with the API server's arguments, and the authority in PEM. */
export async function prepareClientCertificate(directory) {
  const write = (name, content) => {
    writeFileSync(join(directory, name), JSON.stringify(content))
    return join(directory, name)
  }
  const authority = await createAuthority(validForADay())
  const { cert, key } = await issueCertificate(authority, { ...validForADay(), names: ['apiserver'], usage: 'client' })
  const user = { 'client-certificate-data': btoa(cert), 'client-key-data': btoa(key) }
  const kubeConfigFile = write('webhooks.kubeconfig', {
    apiVersion: 'v1',
    kind: 'Config',
    users: [{ name: SERVICE_HOST, user }],
  })
  const apiVersion = 'apiserver.config.k8s.io/v1'
  const configuration = { apiVersion, kind: 'WebhookAdmissionConfiguration', kubeConfigFile }
  const plugins = ['MutatingAdmissionWebhook', 'ValidatingAdmissionWebhook'].map((name) => ({ name, configuration }))
  const file = write('admission.json', { apiVersion, kind: 'AdmissionConfiguration', plugins })
  return { apiServerArgs: [`--admission-control-config-file=${file}`], ca: authority.cert }
}
