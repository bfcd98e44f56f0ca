apiVersion: portcullis/v1
kind: Library
metadata:
  name: network-policies
spec:
  summary: The NetworkPolicies of a namespace, and what they isolate and block.
  imports: [controllers, meta, namespaces, nodes]
  exports: [blockedTo, inNamespace, isolatedControllers, isolating, network, rulesIsolating]

  functions:
    # The NetworkPolicies of a namespace, as they will be once the object is stored.
    inNamespace:
      args: [object, ns]
      let:
        others: cluster.find('byNamespace', ns, ns)
      return: "object.kind == 'NetworkPolicy' && ns == meta.namespaceOf(object) ? others + [dyn(object)] : others"

    # The NetworkPolicies that isolate a workload or a controller, for 'Ingress' or 'Egress'.
    isolating:
      args: [object, pod, direction]
      return: 'pod.hostNetwork ? [] : isolatingPolicies(inNamespace(object, pod.namespace), pod, direction)'

    # The ingress rules of the NetworkPolicies that isolate a workload or a controller.
    rulesIsolating:
      args: [object, pod]
      return: isolating(object, pod, 'Ingress').map(policy, policy.spec.?ingress.orValue([])).flatten()

    # The running controllers that a NetworkPolicy isolates, for 'Ingress' or 'Egress'.
    isolatedControllers:
      args: [object, direction]
      let:
        beside: controllers.inSight.filter(c, c.namespace == meta.namespaceOf(object) && !c.stopped)
      return: podsIsolatedBy(dyn(object), beside, direction)

    # The first argument of blockedConnections, for the policies of the object's namespace and peers in some others.
    network:
      args: [object, direction, peerNamespaces]
      return:
        direction: direction
        policies: inNamespace(object, meta.namespaceOf(object))
        namespaces: >-
          setOf(peerNamespaces).transformMap(ns, _, cluster.find('namespaces.labels', ns).first().orValue({}))
        nodes: known(dyn(nodes.all)).orValue(null)

    # The connections from clients to the pods behind Services that the policies of the object's namespace block.
    # That namespace is the pods' for 'Ingress', and the clients' for 'Egress'.
    blockedTo:
      args: [object, direction, clients, services, pods]
      let:
        peerNamespaces: "direction == 'Ingress' ? clients.map(client, client.namespace) : [pods[0].namespace]"
      return: >-
        size(clients) == 0 || size(services) == 0 || size(pods) == 0 ? []
        : blockedConnections(network(object, direction, peerNamespaces), clients, services, pods)

  indexes:
    byNamespace:
      kinds: [NetworkPolicy]
      keys: meta.namespaceOf(object)
      value:
        metadata: "{'name': meta.name(object)}"
        spec: object.?spec.orValue({})
