apiVersion: portcullis/v1
kind: Policy
metadata:
  name: anti-affinity
spec:
  summary: Replicas that must keep apart need a node, or a zone, each.
  description: Quiet where more nodes may come on demand. With host ports, host-ports counts the nodes.
  symptom: Pending, with "node(s) didn't match pod anti-affinity rules"
  kinds: [Deployment, StatefulSet]
  imports: [host-ports, nodes, platforms, pods]
  let:
    podReplicas: pods.replicas(object)
    ownTerms: >-
      podSpec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([])
        .filter(term, has(term.labelSelector) && matchesSelector(term.labelSelector, pods.labels(object))
          && !has(term.namespaces) && !has(term.namespaceSelector) && !has(term.mismatchLabelKeys))
    usable: nodes.all.filter(node, nodeObstacle(podSpec, node) == '')
    # A node without the label is in no domain, and takes any number of pods.
    crowded: >-
      ownTerms.filter(term, usable.all(node, term.topologyKey in node.metadata.labels))
        .map(term, {'key': term.topologyKey,
          'places': size(usable.map(node, node.metadata.labels[term.topologyKey]).distinct())})
        .filter(domain, domain.places < podReplicas)
  when: >-
    size(ownTerms) > 0 && size(hostPorts.claims(object)) == 0 && !platforms.onCloud && !platforms.hasAutoscaler
    && nodes.areCountable
  rules:
    - name: too-many-replicas
      action: warn
      let:
        topologyKey: crowded[0].key
        places: crowded[0].places
      when: size(usable) > 0 && size(crowded) > 0
      field: object.spec.replicas
      message: >-
        The required anti-affinity allows one pod for each ${topologyKey}, so only ${places} of the ${podReplicas}
        replicas will run.
      fix: Set replicas to ${places}, or move the term to preferredDuringSchedulingIgnoredDuringExecution.
