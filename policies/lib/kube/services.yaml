apiVersion: portcullis/v1
kind: Library
metadata:
  name: services
spec:
  summary: Services, their ports, and the workloads that they select.
  imports: [certificates, meta, nodes, platforms, wording, workloads]
  # prettier-ignore
  exports:
    [byId, byNamespace, exposedByNamespace, hint, home, isExposed, madeByOperator, named, nodePortCoverage,
     offersPort80, port80ByNamespace, portsNamed, portsTitle, selectedWorkloads, selector, summary, targetOf, typeOf]

  functions:
    # What the indexes keep of a Service. Functions whose argument is called `service` take this.
    summary:
      args: [object]
      let:
        written: meta.annotations(object)
        bypassesNodes: >-
          written[?'service.beta.kubernetes.io/aws-load-balancer-nlb-target-type'].orValue('') == 'ip'
          || written[?'service.cilium.io/forwarding-mode'].orValue('') == 'dsr'
      return:
        namespace: object.metadata.namespace
        name: meta.name(object)
        type: object.?spec.type.orValue('ClusterIP')
        ports: object.?spec.ports.orValue([])
        selector: object.?spec.selector.orValue({})
        headless: object.?spec.clusterIP.orValue('') == 'None'
        externalIPs: object.?spec.externalIPs.orValue([]).size() > 0
        hasAddress: object.?status.loadBalancer.ingress.orValue([]).size() > 0
        keepsClientAddress: object.?spec.externalTrafficPolicy.orValue('') == 'Local' || bypassesNodes

    # The TCP ports of a Service that a backend's port may mean. ingress-nginx takes a number, a name or a targetPort.
    portsNamed:
      args: [service, port]
      return: >-
        service.ports.filter(p, (string(p.?port.orValue(0)) == port || p.?name.orValue('') == port
          || string(p.?targetPort.orValue(0)) == port) && p.?protocol.orValue('TCP') == 'TCP')

    # The ports of a Service, for a message: 80 (http), 53/UDP.
    portsTitle:
      args: [service]
      return: "service.ports.size() == 0 ? 'none' : service.ports.map(p, portTitle(p)).join(', ')"

    portTitle:
      args: [port]
      let:
        protocol: "port.?protocol.orValue('TCP') == 'TCP' ? '' : '/' + port.protocol"
      return: "string(port.?port.orValue(0)) + protocol + (has(port.name) ? ' (' + port.name + ')' : '')"

    # Whether a Service can be reached from outside the cluster.
    isExposed:
      args: [service]
      return: service.type in ['NodePort', 'LoadBalancer'] || service.externalIPs

    # Whether a Service leads to pods from port 80 of the nodes or of its external addresses. A load balancer's own
    # address does not count.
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

    # A sentence, after a space, that points at the Service that a missing name was probably meant for; or ''.
    hint:
      args: [ns, name]
      return: wording.whereElse(name, cluster.seen('byName', name), cluster.seen('byNamespace', ns))

    # The type of a Service.
    typeOf:
      args: [object]
      return: object.spec.?type.orValue('ClusterIP')

    # The selector of a Service; empty for an ExternalName, which ignores it.
    selector:
      args: [object]
      return: "typeOf(object) == 'ExternalName' ? {} : object.spec.?selector.orValue({})"

    # The workloads seen so far that a Service selects.
    selectedWorkloads:
      args: [object]
      return: workloads.selectedBy(meta.namespaceOf(object), selector(object))

    # Whether an operator made a Service. It makes the pods when it sees fit, and the Service is not the user's to mend.
    madeByOperator:
      args: [object]
      return: size(object.metadata.?ownerReferences.orValue([])) > 0 || certificates.isSolver(object)

    # The summary of a Service, if there is one of that name.
    named:
      args: [ns, name]
      return: cluster.find('byId', ns + '/' + name, ns).first()

    # The number or name of the pods' port to which a Service's port leads.
    targetOf:
      args: [servicePort]
      return: "servicePort.?targetPort.orValue(0) in [0, ''] ? dyn(servicePort.port) : servicePort.targetPort"

    # 'at most 2 of the 5 nodes', if workloads leave some nodes without a pod, off a cloud. Clients expect a node port
    # to answer on every Linux node whose taints the pods tolerate.
    nodePortCoverage:
      args: [selected]
      let:
        members: atMost(selected, 5000, 'workloads behind the Service').filter(w, w.replicas > 0)
        unpinned: "members.map(w, {'placement': {?'tolerations': w.placement.?tolerations}})"
        expected: >-
          usableNodes(unpinned, nodes.all)
            .filter(node, node.metadata.labels[?'kubernetes.io/os'].orValue('linux') == 'linux')
        pods: "members.map(w, w.kind == 'DaemonSet' ? size(usableNodes([w], expected)) : w.replicas).sum()"
        covered: math.least(pods, size(usableNodes(members, expected)))
      return: >-
        !platforms.onCloud && covered > 0 && covered < size(expected)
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

    # The Services of a namespace that can be reached from outside the cluster.
    exposedByNamespace:
      kinds: [Service]
      when: isExposed(summary(object))
      keys: meta.namespaceOf(object)
      value: summary(object)

    # The Services of a namespace of which offersPort80 holds.
    port80ByNamespace:
      kinds: [Service]
      when: offersPort80(summary(object))
      keys: meta.namespaceOf(object)
      value: summary(object)
