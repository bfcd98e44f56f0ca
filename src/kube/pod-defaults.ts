import { existing, fill, isDraft, items, section, type Draft } from './draft.js'
import { parseImage } from './image.js'

export function containersOf(spec: Draft): Draft[] {
  return [...items(spec, 'initContainers'), ...items(spec, 'containers')]
}

/** What a Pod and a pod template both get. */
export function fillPodSpec(spec: Draft): void {
  fill(spec, {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  })
  const account = [spec.serviceAccountName, spec.serviceAccount].find(Boolean)
  if (account !== undefined) Object.assign(spec, { serviceAccountName: account, serviceAccount: account })
  for (const container of [...containersOf(spec), ...items(spec, 'ephemeralContainers')]) {
    fill(container, { imagePullPolicy: pullPolicyFor(container.image) })
  }
  items(spec, 'volumes').forEach(fillVolume)
}

/** What only a Pod gets. */
export function fillPod(spec: Draft): void {
  fill(spec, { enableServiceLinks: true, serviceAccountName: 'default', serviceAccount: 'default' })
  for (const container of containersOf(spec)) {
    const resources = existing(container, 'resources')
    if (isDraft(resources.limits)) fill(section(resources, 'requests'), resources.limits)
    if (spec.hostNetwork !== true) continue
    for (const port of items(container, 'ports')) if (!port.hostPort) port.hostPort = port.containerPort ?? 0
  }
}

function pullPolicyFor(image: unknown): string {
  if (typeof image !== 'string' || image === '') return 'IfNotPresent'
  const { tag, digest } = parseImage(image)
  return tag === 'latest' || tag + digest === '' ? 'Always' : 'IfNotPresent'
}

function fillVolume(volume: Draft): void {
  if (Object.keys(volume).every((key) => key === 'name')) volume.emptyDir = {}
}
