apiVersion: portcullis/v1
kind: Policy
metadata:
  name: eligible-nodes
spec:
  summary: A workload's node selector, affinity and tolerations must leave it a node.
  description: >-
    Where nodes come on demand, the right one may not exist yet. So this is quiet with an autoscaler in sight, and on a
    cloud it judges only ingress controllers. A DaemonSet of any other kind may well wait for nodes that the cluster
    never gets.
  symptom: >-
    Pending, with "0/3 nodes are available: node(s) didn't match Pod's node affinity/selector" or "node(s) had
    untolerated taint"; a DaemonSet with DESIRED 0
  kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
  imports: [controllers, nodes, platforms, pods]
  let:
    isIngressController: >-
      size(controllers.containers(object)) > 0
      || object.kind != 'Pod' && pods.containers(object).exists(c, c.?image.orValue('').matches('ingress|traefik'))
    judged: >-
      object.kind in ['Pod', 'DaemonSet'] ? isIngressController
      : pods.replicas(object) != 0 && (isIngressController || !platforms.onCloud)
    workload: "{'kind': object.kind, 'placement': pods.placement(object)}"
    selector: podSpec.?nodeSelector.orValue({})
    # A pool that can shrink to nothing is chosen by such a label, and the cloud's own autoscaler cannot be seen.
    choosesPool: platforms.onCloud && selector.exists(key, key.matches('(?i)node-?(pool|group)|agentpool'))
    mayGetNode: object.kind != 'DaemonSet' && (platforms.hasAutoscaler || choosesPool)
    # The obstacle to mend is that of the node that passed the most checks.
    obstacles: setOf(nodes.all.map(node, nodeObstacle(podSpec, node)))
    obstacle: "['cordon', 'taint', 'affinity', 'nodeSelector', 'nodeName'].findFirst(kind, kind in obstacles).value()"
    stopped: nodes.all.filter(node, nodeObstacle(podSpec, node) == obstacle)
    nodeNames: nodes.someNames(stopped)
    # A few nodes have labels and names enough for a hint.
    sample: stopped.slice(0, math.least(20, size(stopped)))
    labelsPresent: sample.map(n, n.metadata.labels.transformList(key, value, key + '=' + value)).flatten().distinct()
    # The node to name is one that a label would open to the pod.
    nodeToLabel: stopped.findFirst(node, size(untoleratedTaints(podSpec, node)) == 0).orValue(stopped[0]).metadata.name
  when: >-
    !pods.hasNoReader(request) && judged && pods.standsForItsPods(object) && size(nodes.all) > 0
    && !nodes.all.exists(node, nodes.canRunOn(workload, node)) && !mayGetNode
  rules:
    - name: node-name
      action: warn
      let:
        hint: didYouMean(podSpec.nodeName, sample.map(n, n.metadata.name))
      when: obstacle == 'nodeName'
      field: podSpec.nodeName
      message: There is no node ${podSpec.nodeName}.${hint}
      fix: Correct nodeName, or remove it.

    - name: node-selector
      action: warn
      let:
        unmet: selector.filter(key, !stopped.exists(node, node.metadata.labels[?key] == optional.of(selector[key])))
        pairs: "(size(unmet) > 0 ? unmet : selector.map(key, key)).map(key, key + '=' + string(selector[key]))"
        theLabels: >-
          size(pairs) == 1 ? 'the label' : 'all of the labels'
        labels: pairs.join(', ')
        hint: >-
          size(unmet) > 0 ? didYouMean(pairs[0], labelsPresent) : ''
        labelArguments: pairs.join(" ")
      when: obstacle == 'nodeSelector'
      field: podSpec.nodeSelector
      message: No node has ${theLabels} ${labels}, so no pod will run.${hint}
      fix: >-
        Correct nodeSelector, or label a node, as in: kubectl label --overwrite node ${nodeToLabel} ${labelArguments}

    - name: affinity
      action: warn
      let:
        terms: >-
          podSpec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
        described: >-
          terms.map(term, (term.?matchExpressions.orValue([]) + term.?matchFields.orValue([]))
            .map(r, r.key + ' ' + r.operator + (has(r.values) ? ' [' + r.values.join(', ') + ']' : '')).join(' and '))
        ofThoseSelected: >-
          size(selector) > 0 ? ' that nodeSelector allows' : ''
        requirement: described.join('; or ')
        wanted: >-
          terms[?0].?matchExpressions.orValue([]).filter(r, r.operator in ['In', 'Exists'])
            .map(r, r.key + '=' + r.?values[?0].orValue('true'))
        hint: wanted.filter(pair, !(pair in labelsPresent)).map(pair, didYouMean(pair, labelsPresent))[?0].orValue('')
        labelling: >-
          size(wanted) == 0 ? 'change the labels of a node to match'
          : 'label a node, as in: kubectl label --overwrite node ' + nodeToLabel + ' ' + wanted.join(' ')
      when: obstacle == 'affinity'
      field: podSpec.affinity.nodeAffinity
      message: No node${ofThoseSelected} meets the required affinity (${requirement}), so no pod will run.${hint}
      fix: Correct the terms, move them to preferredDuringSchedulingIgnoredDuringExecution, or ${labelling}

    - name: taint
      action: warn
      let:
        taints: untoleratedTaints(podSpec, stopped[0])
        taintKey: taints[0].key
        effect: taints[0].effect
        tolerations: >-
          taints.map(t, '{key: ' + t.key + ', operator: Exists, effect: ' + t.effect + '}').join(', ')
      when: obstacle == 'taint'
      field: podSpec.tolerations
      message: >-
        Every node that the pod could use (${nodeNames}) has a taint that it does not tolerate, such as
        ${taintKey}:${effect}, so no pod will run.
      fix: >-
        Add to tolerations: ${tolerations}

    - name: cordon
      action: warn
      let:
        nodeName: stopped[0].metadata.name
      when: obstacle == 'cordon'
      field: podSpec
      message: Every node that the pod could use (${nodeNames}) is cordoned, so no new pod will run.
      fix: >-
        Run: kubectl uncordon ${nodeName}
