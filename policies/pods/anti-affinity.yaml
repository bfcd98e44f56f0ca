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
    terms: podSpec.?affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.orValue([])
    ownTerms: >-
      terms.filter(term, has(term.labelSelector) && matchesSelector(term.labelSelector, pods.labels(object)))
        .filter(term, !has(term.namespaces) && !has(term.namespaceSelector) && !has(term.mismatchLabelKeys))
    keys: ownTerms.map(term, term.topologyKey).distinct()
    workload: "{'placement': pods.placement(object)}"
    # Room on the first hundred nodes spares a count of thousands.
    sample: usableNodes([workload], nodes.all.slice(0, math.least(100, size(nodes.all))))
    fitsSample: keys.all(key, nodes.placesBy(key, sample).orValue(podReplicas) >= podReplicas)
    usable: usableNodes([workload], nodes.all)
    crowdedKey: keys.findFirst(key, nodes.placesBy(key, usable).orValue(podReplicas) < podReplicas)
  when: size(ownTerms) > 0 && size(hostPorts.claims(object)) == 0 && !platforms.onCloud && !platforms.hasAutoscaler
  rules:
    - name: too-many-replicas
      action: warn
      let:
        topologyKey: crowdedKey.value()
        places: nodes.placesBy(topologyKey, usable).value()
      when: '!fitsSample && size(usable) > 0 && crowdedKey.hasValue()'
      field: object.spec.replicas
      message: >-
        The required anti-affinity allows one pod for each ${topologyKey}, so only ${places} of the ${podReplicas}
        replicas will run.
      fix: Set replicas to ${places}, or move the term to preferredDuringSchedulingIgnoredDuringExecution.
