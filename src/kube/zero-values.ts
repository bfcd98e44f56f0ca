// Go leaves out a field that holds its zero value, unless the field is a pointer, and OpenAPI does not tell which are.
// Most strings are not, and most booleans and integers are. An exception is a field's name, or `Struct.name`.
import type { Type } from '../cel/types.js'
import { isDraft } from './draft.js'
import type { Struct } from './type-table.js'

function names(...lines: string[]): ReadonlySet<string> {
  return new Set(lines.flatMap((line) => line.split(' ')))
}

const KEPT_WHEN_EMPTY = names(
  'appProtocol deprecationWarning gmsaCredentialSpec gmsaCredentialSpecName holderIdentity hostnameOverride',
  'ingressClassName initiatorName labelSelectorPath loadBalancerClass localhostProfile managedBy preferredHolder',
  'recursiveReadOnly resourceClaimName resourceClaimTemplateName runAsUserName runtimeClassName seLinuxChangePolicy',
  'succeededIndexes timeZone topologyKeys trafficDistribution volumeAttributesClassName',
  'endpointsNamespace persistentVolumeName secretNamespace $ref x-kubernetes-list-type x-kubernetes-map-type',
  'TypedLocalObjectReference.apiGroup TypedObjectReference.apiGroup IngressClassParametersReference.apiGroup',
  'ClusterRole.rules Role.rules Container.restartPolicy EphemeralContainer.restartPolicy GRPCAction.service',
  'CSIDriverSpec.fsGroupPolicy CSIVolumeSource.fsType LocalVolumeSource.fsType AzureDiskVolumeSource.fsType',
  'ClusterTrustBundleProjection.name ClusterTrustBundleProjection.signerName HostPathVolumeSource.type',
  'Endpoint.hostname Endpoint.nodeName Endpoint.zone EndpointAddress.nodeName HPAScalingRules.selectPolicy',
  'IngressClassParametersReference.namespace IngressClassParametersReference.scope LeaseSpec.strategy',
  'PersistentVolumeClaimSpec.storageClassName PodDNSConfigOption.value TypedObjectReference.namespace',
  'PodFailurePolicyOnExitCodesRequirement.containerName ServiceReference.path WebhookClientConfig.url',
)
const DROPPED_WHEN_ZERO = names(
  'hostIPC hostNetwork hostPID hostPort initialDelaySeconds minReadySeconds nodePort healthCheckNodePort paused',
  'publishNotReadyAddresses readOnly stdin stdinOnce tty unschedulable globalDefault insecureSkipTLSVerify',
  'chapAuthDiscovery chapAuthSession sslEnabled AWSElasticBlockStoreVolumeSource.partition',
  'GCEPersistentDiskVolumeSource.partition ServiceBackendPort.number ObjectMeta.generation',
  'Probe.timeoutSeconds Probe.periodSeconds Probe.successThreshold Probe.failureThreshold Event.count EventSeries.count',
  'deprecated preserveUnknownFields exclusiveMaximum exclusiveMinimum nullable uniqueItems',
  'x-kubernetes-embedded-resource x-kubernetes-int-or-string CustomResourceColumnDefinition.priority',
)
const KEPT_WHEN_ZERO = names('AzureDiskVolumeSource.readOnly CSIVolumeSource.readOnly')

/** The schema says that these are never left out, because they have a default or are required, but Go does. */
const NOT_ALWAYS_PRESENT = names(
  'ConfigMapEnvSource.name ConfigMapKeySelector.name ConfigMapProjection.name ConfigMapVolumeSource.name',
  'LocalObjectReference.name SecretEnvSource.name SecretKeySelector.name SecretProjection.name',
  'ContainerRestartRule.action ContainerRestartRuleOnExitCodes.operator ParentReference.name ParentReference.resource',
  'PodCertificateProjection.keyType PodCertificateProjection.signerName ReplicationControllerSpec.minReadySeconds',
  'iscsiInterface keyring pool user storageMode fsType',
)

function lists(exceptions: ReadonlySet<string>, struct: Struct, name: string): boolean {
  return exceptions.has(name) || exceptions.has(`${struct.name}.${name}`)
}

export function isAlwaysWritten(struct: Struct, name: string): boolean {
  return struct.alwaysPresent.includes(name) && !lists(NOT_ALWAYS_PRESENT, struct, name)
}

export function isLeftOut(value: unknown, name: string, type: Type, struct: Struct): boolean {
  if (value === false || value === 0) {
    return lists(DROPPED_WHEN_ZERO, struct, name) && !lists(KEPT_WHEN_ZERO, struct, name)
  }
  const isEmpty =
    (type.kind === 'string' && value === '') ||
    (type.kind === 'list' && Array.isArray(value) && value.length === 0) ||
    (type.kind === 'map' && isDraft(value) && Object.keys(value).length === 0)
  return isEmpty && !isAlwaysWritten(struct, name) && !lists(KEPT_WHEN_EMPTY, struct, name)
}
