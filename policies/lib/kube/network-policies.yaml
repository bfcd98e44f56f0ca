apiVersion: portcullis/v1
kind: Library
metadata:
  name: network-policies
spec:
  summary: Whether NetworkPolicies let a controller reach the backends of an Ingress.
  # prettier-ignore
  imports:
    [caps, classes, command-lines, controllers, entrances, ingress, meta, namespaces, neighbours, nodes, services,
     serving, target-ports, workloads]
  # prettier-ignore
  exports:
    [blockedSolverPaths, firstPathBlockedBy, ingressesToCheck, isClosedToClients, networkPoliciesIn, opensPort,
     ownBlockedPaths, pathsBlockedByThis, peerMatches, policiesIsolating, portsOfFlags, selectedControllers,
     solverPodLabels, summary]

  data:
    solverPodLabels:
      [acme.cert-manager.io/http01-solver, acme.cert-manager.io/http-domain, acme.cert-manager.io/http-token]

  functions:
    summary:
      args: [object]
      return: >-
        {'name': object.metadata.?name.orValue(''), 'podSelector': object.spec.?podSelector.orValue({}),
          'types': size(object.spec.?policyTypes.orValue([])) > 0 ? object.spec.policyTypes
            : ['Ingress'] + (size(object.spec.?egress.orValue([])) > 0 ? ['Egress'] : []),
          'Ingress': object.spec.?ingress.orValue([])
              .map(r, {'peers': r.?from.orValue([]), 'ports': r.?ports.orValue([])}),
          'Egress': object.spec.?egress.orValue([]).map(r, {'peers': r.?to.orValue([]), 'ports': r.?ports.orValue([])})}

    # Of a NetworkPolicy: the controllers that it selects, and the first way to a backend that it closes.
    selectedControllers:
      args: [object]
      return: >-
        cluster.seen('controllers.all')
          .filter(c, c.namespace == meta.namespaceOf(object) && !c.stopped
            && matchesSelector(summary(object).podSelector, c.labels))

    pathsBlockedByThis:
      args: [object]
      return: >-
        firstPathBlockedBy(object, meta.name(object), 'Ingress',
          cluster.find('neighbours.byNamespace', meta.namespaceOf(object)))

    # Of an Ingress: the ways to its backends that are closed.
    ownBlockedPaths:
      args: [object]
      return: >-
        blockedPaths(object, {'id': meta.name(object), 'route': classes.route(object),
          'backends': ingress.services(object)
              .map(service, {'name': service.?name.orValue(''), 'port': ingress.backendPort(service)}).distinct()},
          'Ingress')

    networkPoliciesIn:
      args: [object, ns]
      return: >-
        cluster.find('byNamespace', ns, ns)
        + (object.kind == 'NetworkPolicy' && ns == meta.namespaceOf(object) ? [summary(dyn(object))] : [])

    # Policies do not apply to pods on the host network.
    policiesIsolating:
      args: [object, pod, direction]
      return: >-
        pod.hostNetwork ? []
        : networkPoliciesIn(object, pod.namespace)
            .filter(p, direction in p.types && matchesSelector(p.podSelector, pod.labels))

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
        podRanges: nodes.all.first().?podRanges.orValue([])
        ranges: >-
          !pod.hostNetwork ? podRanges
          : size(nodes.all) > 10 ? []
          : podRanges + nodes.all.map(node, node.addresses).flatten()
      return: >-
        size(ranges) == 0 || ranges.exists(range,
          addressesOverlap(block.cidr, range) && !block.?except.orValue([]).exists(hole, addressesContain(hole, range)))

    # Traffic of a pod on the host network is its node's, which no selector matches; OpenShift has labels for it.
    peerMatches:
      args: [peer, policyNamespace, pod]
      let:
        namespaceLabels: >-
          cluster.find('namespaces.labels', pod.namespace).first()
            .orValue({'kubernetes.io/metadata.name': pod.namespace})
      return: >-
        has(peer.ipBlock) ? blockHolds(peer.ipBlock, pod)
        : pod.hostNetwork ? peer.?namespaceSelector.?matchLabels.orValue({}).exists(key, key.contains('openshift.io'))
        : matchesSelector(peer.?podSelector.orValue({}), pod.labels)
          && (has(peer.namespaceSelector) ? matchesSelector(peer.namespaceSelector, namespaceLabels)
            : pod.namespace == policyNamespace)

    # The names of the policies that isolate a pod, if none of them allows the other end. Policies only ever add up.
    policiesBlocking:
      args: [object, pod, direction, other, port]
      let:
        isolating: policiesIsolating(object, pod, direction)
        allowed: >-
          isolating.exists(policy, policy[direction].exists(rule,
            opensPort(rule, port) && (size(rule.peers) == 0
              || rule.peers.exists(peer, peerMatches(peer, pod.namespace, other)))))
      return: 'allowed ? [] : isolating.map(policy, policy.name)'

    # The workloads and ports behind a backend.
    backendTargets:
      args: [ns, backend]
      let:
        service: services.named(ns, backend.name)
        port: service.optFlatMap(s, services.portsNamed(s, backend.port).first())
        target: services.targetOf(port.value())
        undeclared: "type(target) == int ? [{'port': target, 'name': ''}] : []"
      return: >-
        !port.hasValue() ? []
        : caps.firstFew(workloads.selectedBy(ns, service.value().selector))
            .map(w, (targetPorts.portsReached(w, port.value()) + undeclared).first()
                .optMap(p, [{'workload': w, 'port': p}]).orValue([])).flatten()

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
      args: [object, user, direction]
      return: >-
        blockedPathsTo(object, user, direction,
          caps.firstFew(user.backends).map(backend, backendTargets(user.route.namespace, backend)).flatten())

    blockedSolverPaths:
      args: [object, user, solvers]
      return: blockedPathsTo(object, user, 'Ingress', solvers.map(solver, solverTarget(user.route.namespace, solver)))

    # A node may always reach its own pods, so on a single node nothing stops a controller on the host network.
    blockedPathsTo:
      args: [object, user, direction, targets]
      let:
        senders: serving.controllersFor(user.route).filter(c, !c.stopped && (!c.hostNetwork || size(nodes.all) > 1))
      return: >-
        senders.map(c, targets.map(t, {'ingress': user.id, 'controller': c, 'workload': t.workload, 'port': t.port.port,
          'policies': direction == 'Ingress' ? policiesBlocking(object, t.workload, direction, c, t.port)
            : policiesBlocking(object, c, direction, t.workload, t.port)})).flatten()
          .filter(path, size(path.policies) > 0)

    # Some of the Ingresses under a key of their index. The work is Ingresses times policies, and this much of it stays
    # far inside a rule's budget.
    ingressesToCheck:
      args: [object, found]
      let:
        affordable: 1 + 400 / (size(networkPoliciesIn(object, meta.namespaceOf(object))) + 3)
      return: 'size(found) > affordable ? found.slice(0, affordable) : found'

    # One example or none, for the policy under review.
    firstPathBlockedBy:
      args: [object, policyName, direction, candidates]
      let:
        paths: >-
          ingressesToCheck(object, candidates).map(i, blockedPaths(object, i, direction)).flatten()
            .filter(path, policyName in path.policies
              && (direction == 'Ingress' || path.controller.namespace == meta.namespaceOf(object)))
      return: 'direction in summary(object).types ? [?paths.first()] : []'

    # The ports that some of a controller's flags give, with the names under which its pod declares them.
    portsOfFlags:
      args: [controller, names]
      return: >-
        names.map(name, commandLines.portIn(controller.flags[name])).flatten()
          .map(number, controller.ports.filter(p, p.port == number).first().orValue({'port': number, 'name': ''}))

    isClosedToClients:
      args: [object, controller]
      let:
        isolating: policiesIsolating(object, controller, 'Ingress')
        webPorts: portsOfFlags(controller, ['http-port', 'https-port'])
        # Without one of these, its clients are pods, such as a tunnel's.
        facesOutside: size(controller.hostPorts) > 0 || size(entrances.of(controller)) > 0
      return: >-
        size(isolating) > 0
        && !isolating.exists(policy, policy['Ingress'].exists(rule, webPorts.exists(port, opensPort(rule, port))
          && (size(rule.peers) == 0 || !facesOutside || rule.peers.exists(peer, has(peer.ipBlock)))))

  indexes:
    byNamespace:
      kinds: [NetworkPolicy]
      keys: object.metadata.namespace
      value: summary(object)
