apiVersion: portcullis/v1
kind: Library
metadata:
  name: blocked-paths
spec:
  summary: Where NetworkPolicies keep a controller from the backend of an Ingress, or from the solver of a challenge.
  imports:
    [classes, ingress, meta, neighbours, network-policies, nodes, selectors, services, serving, target-ports, workloads]
  exports: [fromController, ofIngress, solverPodLabels, toSolvers]

  data:
    # The labels that cert-manager gives to the pod that answers an HTTP-01 challenge.
    solverPodLabels:
      [acme.cert-manager.io/http01-solver, acme.cert-manager.io/http-domain, acme.cert-manager.io/http-token]

  checks:
    solverPodLabels: >-
      format.qualifiedName().validate(value).hasValue() ? 'Write the key of a label, without a value.' : ''

  # The bounds below keep the costliest healthy case inside a rule's budget. Past one, the rule is reported as skipped.
  functions:
    # The first path from a controller to a backend of an Ingress that is blocked, if any is. A path is {ingress,
    # controller, workload, port, policies}: the port is the pod's, and the policies are names.
    ofIngress:
      args: [object]
      let:
        ns: meta.namespaceOf(object)
        backends: ingress.services(object).map(backend, portBehind(ns, backend)).unwrapOpt()
        pods: cluster.seen('workloads.byNamespace', ns)
        blocked: networkPolicies.blockedTo(object, 'Ingress', senders(classes.route(object)), backends, pods)
      return: >-
        size(networkPolicies.inNamespace(object, ns)) == 0 ? optional.none()
        : blocked.first().optMap(connection, pathOf(meta.name(object), connection))

    # The first path to a backend that is blocked where a NetworkPolicy isolates the controller, if any is. In a cluster
    # too large to search, it is unknown unless the first few namespaces have one.
    fromController:
      args: [object]
      let:
        isolated: networkPolicies.isolatedControllers(object, 'Egress')
        all: cluster.find('neighbours.all')
        backends: atMost(all, 3000, 'Ingresses').map(n, n.backends).flatten()
        namespaces: >-
          size(atMost(backends, 3000, 'backends of Ingresses')) == 0 ? []
          : atMost(namespacesOf(all), 400, 'namespaces with Ingresses')
        sampled: 'known(namespaces).hasValue() ? optional.none() : firstInto(object, namespacesOf(firstOf(all, 50)))'
      return: >-
        isolated.all(controller, mayCallAnything(object, controller)) ? optional.none()
        : sampled.or(firstInto(object, namespaces))

    # The blocked paths to the pods that some solvers start, from the controllers that serve a route.
    toSolvers:
      args: [object, ingressName, route, solvers]
      let:
        pods: solvers.map(solver, solverPod(route.namespace, labelsAddedBy(solver)))
      return: blockedToSolvers(object, senders(route), pods).map(connection, pathOf(ingressName, connection))

    pathOf:
      args: [ingressName, connection]
      return:
        ingress: ingressName
        controller: connection.client
        workload: connection.pod
        port: connection.port
        policies: connection.policies

    # A node may always reach its own pods, so on a single node nothing stops a controller on the host network.
    senders:
      args: [route]
      return: serving.controllersFor(route).filter(c, !c.stopped && (!c.hostNetwork || size(nodes.all) > 1))

    # The Service of a backend, with only the port that the backend names.
    portBehind:
      args: [ns, backend]
      let:
        service: services.named(ns, backend.?name.orValue(''))
        port: service.optFlatMap(s, services.portsNamed(s, ingress.backendPort(backend)).first())
      return: "port.optMap(p, {'selector': workloads.templateLabelsIn(service.value().selector), 'ports': [p]})"

    # The first path to the pods of a namespace that a controller may not send on. Ingresses are taken by route, of
    # which a namespace has few.
    egressTo:
      args: [object, ns]
      let:
        pods: cluster.seen('workloads.byNamespace', ns)
        selecting: selectingAny(cluster.find('selectors.servicesByNamespace', ns, ns), pods.map(pod, pod.labels))
        fronts: >-
          atMost(selecting, 4000, 'Services for these pods')
            .map(s, {'service': s, 'routes': cluster.seen('neighbours.byService', s.id).map(n, n.route)})
        routes: fronts.map(front, front.routes).flatten().distinct()
        paths: routes.map(route, firstOnRoute(object, route, fronts.map(f, route in f.routes, f.service), pods))
      return: 'size(pods) == 0 ? optional.none() : paths.unwrapOpt().sortBy(path, path.ingress).first()'

    firstOnRoute:
      args: [object, route, fronts, pods]
      let:
        clients: senders(route).filter(c, c in networkPolicies.isolatedControllers(object, 'Egress'))
        # Most of these lead to ports that no Ingress uses, such as those for metrics.
        blocked: networkPolicies.blockedTo(object, 'Egress', clients, fronts, pods)
        found: firstOf(blocked, 6000).findFirst(connection, userOf(connection, route).hasValue())
      return: >-
        found.optMap(connection, pathOf(userOf(connection, route).value().id, connection))
          .or(noneAmong(blocked, 6000, 'closed ports on the Services of Ingresses'))

    # An Ingress of a route that leads to the Service's port of a connection.
    userOf:
      args: [connection, route]
      return: targetPorts.ingressesUsing(connection.service, connection.servicePort).findFirst(n, n.route == route)

    firstInto:
      args: [object, namespaces]
      return: namespaces.findFirst(ns, egressTo(object, ns).hasValue()).optFlatMap(ns, egressTo(object, ns))

    namespacesOf:
      args: [ingresses]
      return: ingresses.map(n, n.route.namespace).distinct()

    firstOf:
      args: [items, count]
      return: items.slice(0, math.least(count, size(items)))

    # The result of a search of firstOf(items, count) that found nothing: none, or unknown if there were more.
    noneAmong:
      args: [items, count, what]
      return: firstOf(atMost(items, count, what), 0).first()

    mayCallAnything:
      args: [object, controller]
      let:
        rules: networkPolicies.isolating(object, controller, 'Egress').map(p, p.spec.?egress.orValue([])).flatten()
      return: rules.exists(rule, size(rule.?to.orValue([])) == 0 && size(rule.?ports.orValue([])) == 0)

    labelsAddedBy:
      args: [solver]
      return: solver.?http01.ingress.podTemplate.metadata.labels.orValue({})

    # The pod that cert-manager starts to answer a challenge. It has none of the application's labels.
    solverPod:
      args: [ns, added]
      return:
        kind: "'Pod'"
        namespace: ns
        name: "'cm-acme-http-solver-*'"
        labels: setOf(solverPodLabels + added.map(key, key)).transformMap(key, _, added[?key].orValue('true'))
        hostNetwork: 'false'
        ports: "[{'name': 'http', 'port': 8089}]"

    blockedToSolvers:
      args: [object, clients, pods]
      let:
        fronts: "pods.map(pod, {'selector': pod.labels, 'ports': [{'port': 8089}]})"
      return: networkPolicies.blockedTo(object, 'Ingress', clients, fronts, pods)
