apiVersion: portcullis/v1
kind: Library
metadata:
  name: network-policies
spec:
  deprecated: true
  summary: Whether NetworkPolicies let a controller reach the backends of an Ingress.
  data:
    solverPodLabels:
      [acme.cert-manager.io/http01-solver, acme.cert-manager.io/http-domain, acme.cert-manager.io/http-token]
  let:
    networkPolicySummary: >-
      {
        'name': object.metadata.?name.orValue(''),
        'podSelector': object.spec.?podSelector.orValue({}),
        'types': size(object.spec.?policyTypes.orValue([])) > 0 ? object.spec.policyTypes
          : ['Ingress'] + (size(object.spec.?egress.orValue([])) > 0 ? ['Egress'] : []),
        'Ingress': object.spec.?ingress.orValue([])
          .map(r, {'peers': r.?from.orValue([]), 'ports': r.?ports.orValue([])}),
        'Egress': object.spec.?egress.orValue([]).map(r, {'peers': r.?to.orValue([]), 'ports': r.?ports.orValue([])})
      }
    # Of a NetworkPolicy: the controllers that it selects, and the first way to a backend that it closes.
    selectedControllers: >-
      cluster.seen('controllers', 'all').filter(c, c.namespace == request.namespace && !c.stopped
        && matchesSelector(networkPolicySummary.podSelector, c.labels))
    pathsBlockedByThis: firstPathBlockedBy(request.name, 'Ingress', 'in ' + request.namespace)
    # Of an Ingress: the ways to its backends that are closed.
    ownBlockedPaths: >-
      blockedPaths({
        'id': request.name,
        'route': ingressRoute(object),
        'backends': ingressServices.map(service, service.?name.orValue('') + ':' + backendPort(service)).distinct()
      }, 'Ingress')
  functions:
    networkPoliciesIn:
      args: [ns]
      return: >-
        cluster.find('networkPolicies', ns, ns)
        + (object.kind == 'NetworkPolicy' && ns == request.namespace ? [networkPolicySummary] : [])
    # Policies do not apply to pods on the host network.
    policiesIsolating:
      args: [pod, direction]
      return: >-
        pod.hostNetwork ? []
        : networkPoliciesIn(pod.namespace).filter(p, direction in p.types && matchesSelector(p.podSelector, pod.labels))
    opensPort:
      args: [rule, port]
      return: >-
        size(rule.ports) == 0 || rule.ports.exists(p, p.?protocol.orValue('TCP') == 'TCP' && (
          !has(p.port) || p.port in [port.port, port.name]
          || has(p.endPort) && int(p.port) <= port.port && port.port <= p.endPort))
    # A block that holds the pods of one node is taken to hold those of all. Where the addresses are not told, or are
    # too many to try, any block might hold them.
    blockHolds:
      args: [block, pod]
      let:
        podRanges: clusterNodes.first().?podRanges.orValue([])
        ranges: >-
          !pod.hostNetwork ? podRanges
          : size(clusterNodes) > 10 ? [] : podRanges + clusterNodes.map(node, node.addresses).flatten()
      return: >-
        size(ranges) == 0 || ranges.exists(range,
          addressesOverlap(block.cidr, range) && !block.?except.orValue([]).exists(hole, addressesContain(hole, range)))
    # Traffic of a pod on the host network is its node's, which no selector matches; OpenShift has labels for it.
    peerMatches:
      args: [peer, policyNamespace, pod]
      let:
        namespaceLabels: >-
          cluster.find('namespaceLabelSets', pod.namespace).first()
            .orValue({'kubernetes.io/metadata.name': pod.namespace})
      return: >-
        has(peer.ipBlock) ? blockHolds(peer.ipBlock, pod)
        : pod.hostNetwork ? peer.?namespaceSelector.?matchLabels.orValue({}).exists(key, key.contains('openshift.io'))
        : matchesSelector(peer.?podSelector.orValue({}), pod.labels)
          && (has(peer.namespaceSelector) ? matchesSelector(peer.namespaceSelector, namespaceLabels)
            : pod.namespace == policyNamespace)
    # The names of the policies that isolate a pod, if none of them allows the other end. Policies only ever add up.
    policiesBlocking:
      args: [pod, direction, other, port]
      let:
        isolating: policiesIsolating(pod, direction)
        allowed: >-
          isolating.exists(policy, policy[direction].exists(rule,
            opensPort(rule, port) && (size(rule.peers) == 0
              || rule.peers.exists(peer, peerMatches(peer, pod.namespace, other)))))
      return: 'allowed ? [] : isolating.map(policy, policy.name)'
    # The workloads and ports behind a backend, given as SERVICE:PORT.
    backendTargets:
      args: [ns, backend]
      let:
        service: serviceNamed(ns, backend.split(':')[0])
        port: service.optFlatMap(s, servicePortsNamed(s, backend.split(':')[1]).first())
        target: targetOf(port.value())
        undeclared: "type(target) == int ? [{'port': target, 'name': ''}] : []"
      return: >-
        !port.hasValue() ? [] : firstFew(workloadsSelectedBy(ns, service.value().selector)).map(w,
          (portsReached(w, port.value()) + undeclared).first().optMap(p, [{'workload': w, 'port': p}]).orValue([]))
            .flatten()
    # The pod that cert-manager starts to answer an HTTP-01 challenge. It has none of the application's labels.
    solverTarget:
      args: [ns, solver]
      let:
        added: solver.http01.ingress.?podTemplate.metadata.labels.orValue({})
        labels: >-
          (solverPodLabels + added.map(key, key)).distinct()
            .transformMapEntry(_, key, {key: added[?key].orValue('true')})
      return:
        workload: >-
          {'kind': 'Pod', 'namespace': ns, 'name': 'cm-acme-http-solver-*', 'labels': labels, 'hostNetwork': false}
        port: "{'port': 8089, 'name': 'http'}"
    blockedPaths:
      args: [ingress, direction]
      return: >-
        blockedPathsTo(ingress, direction,
          firstFew(ingress.backends).map(backend, backendTargets(ingress.route.namespace, backend)).flatten())
    blockedSolverPaths:
      args: [ingress, solvers]
      return: blockedPathsTo(ingress, 'Ingress', solvers.map(solver, solverTarget(ingress.route.namespace, solver)))
    # A node may always reach its own pods, so on a single node nothing stops a controller on the host network.
    blockedPathsTo:
      args: [ingress, direction, targets]
      let:
        senders: controllersServing(ingress.route).filter(c, !c.stopped && (!c.hostNetwork || size(clusterNodes) > 1))
      return: >-
        senders.map(c, targets.map(t, {
          'ingress': ingress.id, 'controller': c, 'workload': t.workload, 'port': t.port.port,
          'policies': direction == 'Ingress' ? policiesBlocking(t.workload, direction, c, t.port)
            : policiesBlocking(c, direction, t.workload, t.port)
        })).flatten().filter(path, size(path.policies) > 0)
    # Some of the Ingresses under a key of their index. The work is Ingresses times policies, and this much of it stays
    # far inside a rule's budget.
    ingressesToCheck:
      args: [key]
      let:
        found: cluster.find('ingresses', key)
        affordable: 1 + 400 / (size(networkPoliciesIn(request.namespace)) + 3)
      return: 'size(found) > affordable ? found.slice(0, affordable) : found'
    # One example or none, for the policy under review.
    firstPathBlockedBy:
      args: [policyName, direction, key]
      let:
        paths: >-
          ingressesToCheck(key).map(i, blockedPaths(i, direction)).flatten()
            .filter(path, policyName in path.policies
              && (direction == 'Ingress' || path.controller.namespace == request.namespace))
      return: 'direction in networkPolicySummary.types ? [?paths.first()] : []'
    # The ports that some of a controller's flags give, with the names under which its pod declares them.
    portsOfFlags:
      args: [controller, names]
      return: >-
        names.map(name, portIn(controller.flags[name])).flatten().map(number,
          controller.ports.filter(p, p.port == number).first().orValue({'port': number, 'name': ''}))
    isClosedToClients:
      args: [controller]
      let:
        isolating: policiesIsolating(controller, 'Ingress')
        webPorts: portsOfFlags(controller, ['http-port', 'https-port'])
        # Without one of these, its clients are pods, such as a tunnel's.
        facesOutside: size(controller.hostPorts) > 0 || size(controllerEntrances(controller)) > 0
      return: >-
        size(isolating) > 0
        && !isolating.exists(policy, policy['Ingress'].exists(rule, webPorts.exists(port, opensPort(rule, port))
          && (size(rule.peers) == 0 || !facesOutside || rule.peers.exists(peer, has(peer.ipBlock)))))
  indexes:
    networkPolicies:
      kinds: [NetworkPolicy]
      keys: object.metadata.namespace
      value: networkPolicySummary
