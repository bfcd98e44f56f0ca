apiVersion: portcullis/v1
kind: Library
metadata:
  name: workloads
spec:
  summary: The pods that the cluster runs, known by their workloads so that few Pods are kept in memory.
  imports: [meta, pods]
  exports: [byId, byName, byNamespace, having, selectedBy, summary, templateLabelsIn, title]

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

  checks:
    labelsAddedToPods: >-
      format.qualifiedName().validate(value).hasValue() ? 'Write the key of a label, without a value.' : ''

  functions:
    labelKey:
      args: [ns, key, value]
      return: ns + '/' + key + '=' + string(value)

    # The workloads seen so far in a namespace whose pods have a label.
    having:
      args: [ns, key, value]
      return: cluster.seen('byLabel', labelKey(ns, key, value))

    # The part of a plain selector that can be checked against templates.
    templateLabelsIn:
      args: [selector]
      return: >-
        selector.exists(key, key in labelsAddedToPods)
        ? selector.transformMap(key, value, !(key in labelsAddedToPods), value) : selector

    # The workloads seen so far that a plain selector selects. Only those with its rarest label are looked at.
    selectedBy:
      args: [ns, selector]
      let:
        wanted: templateLabelsIn(selector)
        byLabel: wanted.transformList(key, value, having(ns, key, value))
        candidates: byLabel.sortBy(found, size(found)).first().orValue([])
      return: >-
        size(wanted) == 1 ? candidates
        : atMost(candidates, 50000, 'workloads with these labels').filter(w, hasLabels(w.labels, wanted))

    # What the indexes keep of a workload: its name, and its pods' labels, ports and placement.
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

    # A workload as a message names it: Deployment shop/web.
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

    # The workloads whose pods have a label, by its labelKey.
    byLabel:
      kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
      when: pods.standsForItsPods(object)
      keys: pods.labels(object).transformList(key, value, labelKey(meta.namespaceOf(object), key, value))
      value: summary(object)
