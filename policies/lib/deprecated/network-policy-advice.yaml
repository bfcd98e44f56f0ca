apiVersion: portcullis/v1
kind: Library
metadata:
  name: network-policy-advice
spec:
  deprecated: true
  summary: How to describe what a NetworkPolicy blocks, and the rule that would let it through.
  functions:
    # Why a rule that seems made for the controller does not admit it, as a sentence; '' if there is no such rule.
    nearMiss:
      args: [path]
      let:
        sender: path.controller
        rules: policiesIsolating(path.workload, 'Ingress').map(policy, policy['Ingress']).flatten()
        peers: rules.map(rule, rule.peers).flatten()
        otherPorts: >-
          rules.filter(rule, rule.peers.exists(peer, peerMatches(peer, path.workload.namespace, sender)))
            .map(rule, rule.ports.map(p, string(p.?port.orValue('')))).flatten()
        namespaceLabels: cluster.seen('namespaceLabelSets', sender.namespace).first().orValue({})
        lacking: >-
          peers.map(peer, peer.?namespaceSelector.?matchLabels.orValue({}))
            .filter(wanted, wanted.exists(key, wanted[key] == sender.namespace) && !hasLabels(namespaceLabels, wanted))
      return: >-
        sender.hostNetwork ? ' It is on the host network, where selectors do not match it.'
        : size(otherPorts) > 0
          ? ' It is let in on ' + otherPorts.join(', ') + ", but a policy's ports are the pod's, not the Service's."
        : size(lacking) > 0 ? ' Namespace ' + sender.namespace + ' is not labelled ' + describeLabels(lacking[0]) + '.'
        : peers.exists(peer, has(peer.podSelector) && !has(peer.namespaceSelector)
            && matchesSelector(peer.podSelector, sender.labels))
          ? " A podSelector without a namespaceSelector matches only in the policy's own namespace."
        : ''
    describeBlock:
      args: [path]
      return: >-
        'No policy lets ' + titleOfWorkload(path.controller) + ' reach ' + titleOfWorkload(path.workload)
        + ' on port ' + string(path.port) + '.'
    ruleAdmitting:
      args: [path]
      let:
        nodeBlocks: >-
          size(clusterNodes) > 3 ? []
          : clusterNodes.map(node, [?node.addresses.first()]).flatten()
            .map(ip, ip + (ip.contains(':') ? '/128' : '/32'))
        peers: >-
          path.controller.hostNetwork
          ? (size(nodeBlocks) > 0 ? nodeBlocks : ['NODE_CIDR']).map(block, '{ipBlock: {cidr: ' + block + '}}')
          : ['{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ' + path.controller.namespace + '}}}']
      return: "'{from: [' + peers.join(', ') + '], ports: [{port: ' + string(path.port) + '}]}'"
    policyAdmittingToSolver:
      args: [path]
      return: >-
        '{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: acme-solver, namespace: '
        + path.workload.namespace + '}, spec: {podSelector: {matchLabels: {' + solverPodLabels[0]
        + ': "true"}}, ingress: [' + ruleAdmitting(path) + ']}}'
    ruleOpeningController:
      args: [controller]
      let:
        ports: portsOfFlags(controller, ['http-port', 'https-port', 'validating-webhook'])
      return: >-
        '{ports: [' + ports.map(p, '{port: ' + string(p.port) + '}').join(', ') + ']}'
