import { listAt, valueAt, type Json } from './object.js'

export type EffectiveSecurity = {
  /** Absent when the image's own user applies. */
  readonly runAsUser?: number
  readonly runAsNonRoot: boolean
  readonly privileged: boolean
  readonly allowPrivilegeEscalation: boolean
  readonly readOnlyRootFilesystem: boolean
  /** Those of the runtimes' default set that the container has given up. */
  readonly droppedCapabilities: readonly string[]
}

// The defaults of containerd and Docker. CRI-O's are a subset.
const DEFAULT_CAPABILITIES = [
  'AUDIT_WRITE',
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'KILL',
  'MKNOD',
  'NET_BIND_SERVICE',
  'NET_RAW',
  'SETFCAP',
  'SETGID',
  'SETPCAP',
  'SETUID',
  'SYS_CHROOT',
]

/** What a container runs with: its own settings, else the pod's, else Kubernetes' defaults. */
export function effectiveSecurity(podSpec: Json, container: Json): EffectiveSecurity {
  const own = (name: string): Json | undefined => valueAt(container, ['securityContext', name])
  const inherited = (name: string): Json | undefined => own(name) ?? valueAt(podSpec, ['securityContext', name])
  const runAsUser = inherited('runAsUser')
  const privileged = own('privileged') === true
  return {
    ...(typeof runAsUser === 'number' && { runAsUser }),
    runAsNonRoot: inherited('runAsNonRoot') === true,
    privileged,
    allowPrivilegeEscalation: privileged || own('allowPrivilegeEscalation') !== false,
    readOnlyRootFilesystem: own('readOnlyRootFilesystem') === true,
    droppedCapabilities: privileged ? [] : droppedCapabilities(own('capabilities')),
  }
}

/** Runtimes differ on a `CAP_` prefix and on adding and dropping the same name; a doubtful capability counts as kept. */
function droppedCapabilities(capabilities: Json | undefined): string[] {
  const names = (list: string): string[] =>
    listAt(capabilities, list).flatMap((name) => (typeof name === 'string' ? name.toUpperCase() : []))
  const [added, dropped] = [names('add'), names('drop')]
  const dropsAll = dropped.includes('ALL') && !added.includes('ALL')
  return DEFAULT_CAPABILITIES.filter(
    (name) => (dropsAll || dropped.includes(name)) && !added.includes(name) && !added.includes(`CAP_${name}`),
  )
}
