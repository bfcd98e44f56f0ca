apiVersion: portcullis/v1
kind: Library
metadata:
  name: services
spec:
  summary: Services, their ports, and the workloads that they select.
  imports: [caps, certificates, meta, nodes, platforms, wording, workloads]
  # prettier-ignore
  exports:
    [byId, byNamespace, exposedByNamespace, hint, home, isExposed, madeByOperator, named, nodePortCoverage,
     offersPort80, port80ByNamespace, portsNamed, portsTitle, selectedWorkloads, selector, summary, targetOf, typeOf]

  functions:
    summary:
      args: [object]
      return: >-
        {'namespace': object.metadata.namespace, 'name': meta.name(object),
          'type': object.?spec.type.orValue('ClusterIP'), 'ports': object.?spec.ports.orValue([]),
          'selector': object.?spec.selector.orValue({}), 'headless': object.?spec.clusterIP.orValue('') == 'None',
          'externalIPs': object.?spec.externalIPs.orValue([]).size() > 0,
          'hasAddress': object.?status.loadBalancer.ingress.orValue([]).size() > 0,
          'keepsClientAddress': object.?spec.externalTrafficPolicy.orValue('') == 'Local'
            || meta.annotations(object)[?'service.beta.kubernetes.io/aws-load-balancer-nlb-target-type']
                .orValue('') == 'ip'
            || meta.annotations(object)[?'service.cilium.io/forwarding-mode'].orValue('') == 'dsr'}

    # ingress-nginx takes a TCP port's number, its name or its targetPort.
    portsNamed:
      args: [service, port]
      return: >-
        service.ports.filter(p, (string(p.?port.orValue(0)) == port || p.?name.orValue('') == port
          || string(p.?targetPort.orValue(0)) == port) && p.?protocol.orValue('TCP') == 'TCP')

    portsTitle:
      args: [service]
      return: >-
        service.ports.size() == 0 ? 'none'
        : service.ports.map(p, string(p.?port.orValue(0))
          + (p.?protocol.orValue('TCP') == 'TCP' ? '' : '/' + p.protocol)
          + (has(p.name) ? ' (' + p.name + ')' : '')).join(', ')

    isExposed:
      args: [service]
      return: service.type in ['NodePort', 'LoadBalancer'] || service.externalIPs

    # On the nodes' or its external addresses; a load balancer has an address of its own.
    offersPort80:
      args: [service]
      return: >-
        (service.type == 'NodePort' || service.externalIPs) && service.selector.size() > 0
        && service.ports.exists(p, p.?port.orValue(0) == 80 || p.?nodePort.orValue(0) == 80)

    # The namespace of a Service of that name: the preferred one if it has one, else any.
    home:
      args: [name, preferred]
      return: >-
        cluster.seen('byId', preferred + '/' + name).size() > 0 ? optional.of(preferred)
        : cluster.seen('byName', name)[?0].namespace

    hint:
      args: [ns, name]
      return: wording.whereElse(name, cluster.seen('byName', name), cluster.seen('byNamespace', ns))

    typeOf:
      args: [object]
      return: object.spec.?type.orValue('ClusterIP')

    selector:
      args: [object]
      return: "typeOf(object) == 'ExternalName' ? {} : object.spec.?selector.orValue({})"

    selectedWorkloads:
      args: [object]
      return: workloads.selectedBy(meta.namespaceOf(object), selector(object))

    # An operator makes its pods when it sees fit, and its Service is not the user's to mend.
    madeByOperator:
      args: [object]
      return: size(object.metadata.?ownerReferences.orValue([])) > 0 || certificates.isSolver(object)

    named:
      args: [ns, name]
      return: cluster.find('byId', ns + '/' + name, ns).first()

    targetOf:
      args: [servicePort]
      return: "servicePort.?targetPort.orValue(0) in [0, ''] ? dyn(servicePort.port) : servicePort.targetPort"

    # Clients expect a node port to answer on the nodes that the pods could use, were they not told which.
    nodePortCoverage:
      args: [selected]
      let:
        members: selected.filter(w, w.replicas > 0)
        expected: >-
          nodes.all.filter(node, node.metadata.labels[?'kubernetes.io/os'].orValue('linux') == 'linux'
            && members.exists(w, nodeObstacle({?'tolerations': w.placement.?tolerations}, node) == ''))
        reachable: size(expected.filter(node, members.exists(w, nodes.canRunOn(w, node))))
        pods: >-
          members.map(w, w.kind == 'DaemonSet' ? size(expected.filter(node, nodes.canRunOn(w, node))) : w.replicas)
            .sum()
        covered: 'pods < reachable ? pods : reachable'
        judged: '!platforms.onCloud && nodes.areCountable && size(selected) <= caps.maxNeighbours'
      return: >-
        judged && covered > 0 && covered < size(expected)
        ? optional.of('at most ' + string(covered) + ' of the ' + string(size(expected)) + ' nodes') : optional.none()

  indexes:
    # The summary of a Service, by NAMESPACE/NAME.
    byId:
      kinds: [Service]
      keys: meta.id(object)
      value: summary(object)

    # The Services of a name, in any namespace.
    byName:
      kinds: [Service]
      keys: meta.name(object)
      value: summary(object)

    # The Services of a namespace.
    byNamespace:
      kinds: [Service]
      keys: meta.namespaceOf(object)
      value: summary(object)

    # Those of a namespace that can be reached from outside the cluster.
    exposedByNamespace:
      kinds: [Service]
      when: isExposed(summary(object))
      keys: meta.namespaceOf(object)
      value: summary(object)

    # Those of a namespace that offer port 80.
    port80ByNamespace:
      kinds: [Service]
      when: offersPort80(summary(object))
      keys: meta.namespaceOf(object)
      value: summary(object)
