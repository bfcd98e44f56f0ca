apiVersion: portcullis/v1
kind: Library
metadata:
  name: pods
spec:
  summary: What a Pod, or the template of a workload, asks for.
  # prettier-ignore
  exports:
    [account, containers, hasNoReader, isMirror, labels, onHostNetwork, onWindows, ownTolerations, placement, ports,
     replicas, standsForItsPods]

  data:
    # The labels that name a node's operating system.
    osLabels: [kubernetes.io/os, beta.kubernetes.io/os]
    # A DaemonSet's controller appends these to each Pod, and after them network-unavailable on the host network.
    daemonSetTaints:
      - node.kubernetes.io/not-ready
      - node.kubernetes.io/unreachable
      - node.kubernetes.io/disk-pressure
      - node.kubernetes.io/memory-pressure
      - node.kubernetes.io/pid-pressure
      - node.kubernetes.io/unschedulable
    # The kinds of owner that are indexed themselves, and so stand for the pods that they own.
    indexedOwnerKinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController]

  functions:
    # Whether a workload's pods are meant for Windows nodes.
    onWindows:
      args: [object]
      let:
        pod: podSpecOf(object)
        saysSo: pod.?os.name.orValue('') == 'windows' || pod.?runtimeClassName.orValue('').contains('windows')
        bySelector: >-
          pod.?nodeSelector.orValue({})
            .exists(key, value, key in osLabels && value == 'windows' || key == 'node.kubernetes.io/windows-build')
        terms: pod.?affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.orValue([])
        byAffinity: terms.exists(term, term.?matchExpressions.orValue([]).exists(r, choosesWindows(r)))
        isHostProcess: >-
          pod.?securityContext.windowsOptions.hostProcess.orValue(false)
          || containers(object).exists(c, c.?securityContext.windowsOptions.hostProcess.orValue(false))
      return: saysSo || bySelector || byAffinity || isHostProcess

    # The tolerations of a pod that Kubernetes did not add by itself.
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

    # Whether a DaemonSet's controller appended a toleration. One from the template stands before those that it appends.
    isDaemonSetsToleration:
      args: [object, toleration, position]
      let:
        later: podSpecOf(object).tolerations.slice(position + 1, size(podSpecOf(object).tolerations))
        hasDaemonSet: object.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind.endsWith('DaemonSet'))
      return: >-
        toleration.?key.orValue('') == 'node.kubernetes.io/network-unavailable' && hasDaemonSet
        && !later.exists(other, other.?key.orValue('') in daemonSetTaints)

    # The containers of a workload's pods, without init containers. A patch file may have none.
    containers:
      args: [object]
      return: podSpecOf(object).?containers.orValue([])

    # The labels of a workload's pods.
    labels:
      args: [object]
      return: podMetaOf(object).?labels.orValue({})

    # The replicas of a workload; 1 for a kind that has no such field.
    replicas:
      args: [object]
      return: dyn(object).spec.?replicas.orValue(1)

    # The name of the ServiceAccount as which a workload's pods run.
    account:
      args: [object]
      return: >-
        [podSpecOf(object).?serviceAccountName.orValue(''), podSpecOf(object).?serviceAccount.orValue(''), 'default']
          .filter(name, name != '')[0]

    # The ports that a workload's pods declare, as declaredPorts gives them.
    ports:
      args: [object]
      return: declaredPorts(podSpecOf(object))

    # Whether a workload's pods use the network of their node.
    onHostNetwork:
      args: [object]
      return: podSpecOf(object).?hostNetwork.orValue(false)

    # Whether an object is the API server's copy of a static Pod.
    isMirror:
      args: [object]
      return: object.kind == 'Pod' && object.metadata.?annotations[?'kubernetes.io/config.mirror'].hasValue()

    # Whether an object is the one to judge and index for its pods. It is not if another workload made it, or if it has
    # ended or is being deleted.
    standsForItsPods:
      args: [object]
      let:
        isSpokenFor: >-
          object.metadata.?ownerReferences.orValue([])
            .exists(owner, owner.kind in indexedOwnerKinds && owner.?apiVersion.orValue('v1') in ['apps/v1', 'v1'])
        hasEnded: dyn(object).?status.?phase.orValue('') in ['Succeeded', 'Failed']
      return: '!isSpokenFor && !has(object.metadata.deletionTimestamp) && !hasEnded'

    # Whether a request comes from one of Kubernetes' controllers, which read no warning. A scan reports what they made.
    hasNoReader:
      args: [request]
      return: >-
        request.origin == 'admission' && request.userInfo.username
          .matches('^system:(kube-controller-manager|serviceaccount:kube-system:.+-(controller|collector))$')

    # The part of the pod spec that decides on which nodes it may run.
    placement:
      args: [object]
      let:
        pod: podSpecOf(object)
        affinity: "pod.?affinity.nodeAffinity.optMap(ofNodes, {'nodeAffinity': ofNodes})"
      return: >-
        {?'nodeName': pod.?nodeName, ?'nodeSelector': pod.?nodeSelector, ?'tolerations': pod.?tolerations,
          ?'affinity': affinity}
