apiVersion: portcullis/v1
kind: Library
metadata:
  name: network-policy-advice
spec:
  summary: How to describe what a NetworkPolicy blocks, and the rule that would let it through.
  imports: [blocked-paths, namespaces, network-policies, nodes, wording, workloads]
  exports: [describeBlock, nearMiss, policyAdmittingToSolver, ruleAdmitting]

  functions:
    # Why a rule that seems made for the controller of a blocked path does not admit it, as a sentence after a space;
    # '' if there is no such rule.
    nearMiss:
      args: [object, path]
      let:
        sender: path.controller
        peers: networkPolicies.rulesIsolating(object, path.workload).map(rule, rule.?from.orValue([])).flatten()
        admitting: >-
          rulesCoveringPeer(networkPolicies.network(object, 'Ingress', [sender.namespace]), path.workload, sender)
            .filter(rule, size(rule.?from.orValue([])) > 0)
        otherPorts: admitting.map(rule, rule.?ports.orValue([])).flatten().map(p, string(p.?port.orValue('')))
        namespaceLabels: cluster.seen('namespaces.labels', sender.namespace).first().orValue({})
        lacking: >-
          peers.map(peer, peer.?namespaceSelector.?matchLabels.orValue({}))
            .filter(wanted, wanted.exists(key, wanted[key] == sender.namespace) && !hasLabels(namespaceLabels, wanted))
        looksOnlyHere: >-
          peers.exists(peer,
            has(peer.podSelector) && !has(peer.namespaceSelector) && matchesSelector(peer.podSelector, sender.labels))
        wrongPorts: >-
          ' It is let in on ' + otherPorts.join(', ') + ", but a policy's ports are the pod's, not the Service's."
        wrongLabels: >-
          ' Namespace ' + sender.namespace + ' is not labelled ' + wording.describeLabels(lacking[0]) + '.'
        wrongNamespace: >-
          " A podSelector without a namespaceSelector matches only in the policy's own namespace."
      return: >-
        sender.hostNetwork ? ' It is on the host network, where selectors do not match it.'
        : size(otherPorts) > 0 ? wrongPorts
        : size(lacking) > 0 ? wrongLabels
        : looksOnlyHere ? wrongNamespace
        : ''

    # A sentence that names the two ends and the port of a blocked path.
    describeBlock:
      args: [path]
      return: >-
        'No policy lets ' + workloads.title(path.controller) + ' reach ' + workloads.title(path.workload) + ' on port '
        + string(path.port) + '.'

    # The ingress rule, in YAML on one line, that would open a blocked path.
    ruleAdmitting:
      args: [path]
      let:
        nodeBlocks: >-
          size(nodes.all) > 3 ? []
          : nodes.all.map(node, [?node.addresses.first()]).flatten().map(ip, ip + (ip.contains(':') ? '/128' : '/32'))
        byAddress: "(size(nodeBlocks) > 0 ? nodeBlocks : ['NODE_CIDR']).map(block, '{ipBlock: {cidr: ' + block + '}}')"
        byNamespace: >-
          '{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ' + path.controller.namespace + '}}}'
        peers: "path.controller.hostNetwork ? byAddress.join(', ') : byNamespace"
      return: "'{from: [' + peers + '], ports: [{port: ' + string(path.port) + '}]}'"

    # A NetworkPolicy, in YAML on one line, that would open a blocked path to a solver's pod.
    policyAdmittingToSolver:
      args: [path]
      let:
        metadata: "'{name: acme-solver, namespace: ' + path.workload.namespace + '}'"
        selector: >-
          '{matchLabels: {' + blockedPaths.solverPodLabels[0] + ': "true"}}'
      return: >-
        '{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: ' + metadata
        + ', spec: {podSelector: ' + selector + ', ingress: [' + ruleAdmitting(path) + ']}}'
