apiVersion: portcullis/v1
kind: Library
metadata:
  name: workloads
spec:
  summary: The pods that the cluster runs, known by their workloads so that few Pods are kept in memory.
  imports: [caps, meta, pods]
  exports: [byId, byName, byNamespace, labelKeys, selectedBy, summary, templateLabelsIn, title]

  data:
    # Kubernetes and rollout tools put these on pods, so no template has them.
    labelsAddedToPods:
      - apps.kubernetes.io/pod-index
      - batch.kubernetes.io/controller-uid
      - batch.kubernetes.io/job-completion-index
      - batch.kubernetes.io/job-name
      - controller-revision-hash
      - controller-uid
      - job-name
      - pod-template-generation
      - pod-template-hash
      - rollouts-pod-template-hash
      - statefulset.kubernetes.io/pod-name

  functions:
    # The keys under which indexes file labels of a namespace, one for each label.
    labelKeys:
      args: [ns, labels]
      return: labels.map(key, ns + '/' + key + '=' + string(labels[key]))

    # The part of a plain selector that can be checked against templates.
    templateLabelsIn:
      args: [selector]
      return: selector.transformMap(key, value, !(key in labelsAddedToPods), value)

    # Those in sight. Only the ones with the selector's rarest label are looked at, however many the namespace has.
    # A list longer than maxNeighbours may be incomplete.
    selectedBy:
      args: [ns, selector]
      let:
        wanted: templateLabelsIn(selector)
        byLabel: labelKeys(ns, wanted).map(key, cluster.seen('byLabel', key))
        candidates: byLabel.sortBy(found, size(found)).first().orValue([])
        sample: >-
          size(candidates) > caps.maxCompared
            ? candidates.slice(0, caps.maxCompared).filter(w, hasLabels(w.labels, wanted))
          : []
      return: 'size(sample) > caps.maxNeighbours ? sample : candidates.filter(w, hasLabels(w.labels, wanted))'

    summary:
      args: [object]
      return:
        kind: object.kind
        namespace: object.metadata.namespace
        name: object.metadata.?name.orValue('')
        labels: pods.labels(object)
        selector: dyn(object).spec.?selector.?matchLabels.orValue(pods.labels(object))
        replicas: pods.replicas(object)
        hostNetwork: pods.onHostNetwork(object)
        placement: pods.placement(object)
        ports: pods.ports(object)
        # Declaring ports is optional, so the list says little unless the main container takes the trouble.
        declaresPorts: pods.containers(object).first().optMap(c, size(c.?ports.orValue([])) > 0).orValue(false)
        mentionedPorts: mentionedPorts(podSpecOf(object))

    title:
      args: [workload]
      return: workload.kind + ' ' + workload.namespace + '/' + workload.name

  indexes:
    # The summaries of the workloads of a NAMESPACE/NAME.
    byId:
      kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
      when: pods.standsForItsPods(object)
      keys: meta.id(object)
      value: summary(object)

    # The workloads of a name, in any namespace.
    byName:
      kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
      when: pods.standsForItsPods(object)
      keys: meta.name(object)
      value: summary(object)

    # The workloads of a namespace.
    byNamespace:
      kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
      when: pods.standsForItsPods(object)
      keys: meta.namespaceOf(object)
      value: summary(object)

    # The workloads whose pods have a label, by its labelKeys.
    byLabel:
      kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
      when: pods.standsForItsPods(object)
      keys: labelKeys(meta.namespaceOf(object), pods.labels(object))
      value: summary(object)
