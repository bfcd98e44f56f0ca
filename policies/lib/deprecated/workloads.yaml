apiVersion: portcullis/v1
kind: Library
metadata:
  name: workloads
spec:
  deprecated: true
  summary: The pods that the cluster runs, known by their workloads so that few Pods are kept in memory.
  imports: [host-ports, pods, workloads]
  let:
    indexedOwnerKinds: pods.indexedOwnerKinds
    labelsAddedToPods: workloads.labelsAddedToPods
    # A patch file may have none.
    podContainers: podSpec.?containers.orValue([])
    podLabels: pods.labels(object)
    podReplicas: pods.replicas(object)
    podAccount: pods.account(object)
    podPorts: pods.ports(object)
    onHostNetwork: pods.onHostNetwork(object)
    isMirrorPod: pods.isMirror(object)
    # It runs already and nothing is changing it, so a fault that it shares with a neighbour is reported on that one.
    isScanned: oldObject == null && dyn(object).?status.?observedGeneration.hasValue()
    standsForItsPods: pods.standsForItsPods(object)
    hostPortClaims: hostPorts.claims(object)
    podPlacement: pods.placement(object)
  functions:
    templateLabelsIn: { args: [selector], return: workloads.templateLabelsIn(selector) }
    workloadsSelectedBy: { args: [ns, selector], return: 'workloads.selectedBy(ns, selector)' }
    thisWorkload: { args: [], return: workloads.summary(object) }
    titleOfWorkload: { args: [workload], return: workloads.title(workload) }
  indexes:
    # Found by NAMESPACE, NAMESPACE/NAME, NAMESPACE/LABEL=VALUE and */NAME.
    workloads:
      kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
      let:
        ns: object.metadata.namespace
        name: object.metadata.?name.orValue('')
      when: standsForItsPods
      keys: >-
        [ns, ns + '/' + name, '*/' + name] + podLabels.map(key, ns + '/' + key + '=' + string(podLabels[key]))
      value: thisWorkload()
    hostPortHolders: hostPorts.holders
