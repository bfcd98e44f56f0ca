apiVersion: portcullis/v1
kind: Library
metadata:
  name: pods
spec:
  summary: What a Pod, or the template of a workload, asks for.
  # prettier-ignore
  exports:
    [account, containers, isMirror, labels, onHostNetwork, onWindows, ownTolerations, placement, ports, replicas,
     standsForItsPods]

  data:
    osLabels: [kubernetes.io/os, beta.kubernetes.io/os]
    # A DaemonSet's controller appends these to each Pod, and after them network-unavailable on the host network.
    daemonSetTaints:
      - node.kubernetes.io/not-ready
      - node.kubernetes.io/unreachable
      - node.kubernetes.io/disk-pressure
      - node.kubernetes.io/memory-pressure
      - node.kubernetes.io/pid-pressure
      - node.kubernetes.io/unschedulable
    indexedOwnerKinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController]

  functions:
    onWindows:
      args: [object]
      return: >-
        podSpecOf(object).?os.name.orValue('') == 'windows'
        || podSpecOf(object).?runtimeClassName.orValue('').contains('windows')
        || podSpecOf(object).?nodeSelector.orValue({})
            .exists(key, value, key in osLabels && value == 'windows' || key == 'node.kubernetes.io/windows-build')
        || podSpecOf(object).?affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.orValue([])
            .exists(term, term.?matchExpressions.orValue([]).exists(r, choosesWindows(r)))
        || podSpecOf(object).?securityContext.windowsOptions.hostProcess.orValue(false)
        || containers(object).exists(c, c.?securityContext.windowsOptions.hostProcess.orValue(false))

    # Those of the pod's tolerations that Kubernetes did not add by itself.
    ownTolerations:
      args: [object]
      return: >-
        podSpecOf(object).?tolerations.orValue([])
          .transformList(position, toleration,
            !isDefaultToleration(toleration) && !isDaemonSetsToleration(object, toleration, position), toleration)

    choosesWindows:
      args: [requirement]
      return: >-
        requirement.key in osLabels
        && requirement.?values.orValue([]) == (requirement.operator == 'NotIn' ? ['linux'] : ['windows'])

    # Every Pod is given some time on a node that fails. That does not let it start on one.
    isDefaultToleration:
      args: [toleration]
      return: >-
        toleration.?effect.orValue('') == 'NoExecute'
        && toleration.?key.orValue('') in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable']

    # One from the template stands before those that the controller appended.
    isDaemonSetsToleration:
      args: [object, toleration, position]
      let:
        later: podSpecOf(object).tolerations.slice(position + 1, size(podSpecOf(object).tolerations))
      return: >-
        toleration.?key.orValue('') == 'node.kubernetes.io/network-unavailable'
        && object.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind.endsWith('DaemonSet'))
        && !later.exists(other, other.?key.orValue('') in daemonSetTaints)

    # A patch file may have none.
    containers:
      args: [object]
      return: podSpecOf(object).?containers.orValue([])

    labels:
      args: [object]
      return: podMetaOf(object).?labels.orValue({})

    replicas:
      args: [object]
      return: dyn(object).spec.?replicas.orValue(1)

    account:
      args: [object]
      return: >-
        [podSpecOf(object).?serviceAccountName.orValue(''), podSpecOf(object).?serviceAccount.orValue(''), 'default']
          .filter(name, name != '')[0]

    ports:
      args: [object]
      return: declaredPorts(podSpecOf(object))

    onHostNetwork:
      args: [object]
      return: podSpecOf(object).?hostNetwork.orValue(false)

    isMirror:
      args: [object]
      return: object.kind == 'Pod' && object.metadata.?annotations[?'kubernetes.io/config.mirror'].hasValue()

    # False for what another workload made and so speaks for, and for what has ended or is going.
    standsForItsPods:
      args: [object]
      return: >-
        !object.metadata.?ownerReferences.orValue([])
            .exists(owner, owner.kind in indexedOwnerKinds && owner.?apiVersion.orValue('v1') in ['apps/v1', 'v1'])
        && !has(object.metadata.deletionTimestamp)
        && !(dyn(object).?status.?phase.orValue('') in ['Succeeded', 'Failed'])

    # The part of the pod spec that decides on which nodes it may run.
    placement:
      args: [object]
      return: >-
        {?'nodeName': podSpecOf(object).?nodeName, ?'nodeSelector': podSpecOf(object).?nodeSelector,
          ?'tolerations': podSpecOf(object).?tolerations,
          ?'affinity': podSpecOf(object).?affinity.?nodeAffinity.optMap(affinity, {'nodeAffinity': affinity})}
