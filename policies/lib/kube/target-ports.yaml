apiVersion: portcullis/v1
kind: Library
metadata:
  name: target-ports
spec:
  summary: Which of a Service's ports probably lead nowhere.
  imports: [certificates, classes, ingress, meta, selectors, services, wording]
  exports: [describePorts, ingressesUsing, mistakenNumberPorts, sparePorts, unknownNamePorts, unmetPorts]

  data:
    # Names of ports that carry no application traffic, and that pods often leave undeclared.
    sidePortPattern: metric|prom|health|admin|debug|probe|status|monitor|telemetry|jmx
    # Service meshes add these to pods, so no template has them.
    injectedPorts: [http-envoy-prom, linkerd-admin, linkerd-proxy, 3500, 4143, 4191, 15020, 15021, 15090, 50001, 50002]

  checks:
    injectedPorts: >-
      (type(value) == int ? value > 0 && value < 65536 : value.matches('[a-z]')) ? ''
      : "Write a port's name, or its number without quotes."

  functions:
    # Ports are matched through sets, since a Service may have hundreds. A name may be all digits.
    portKey:
      args: [protocol, target]
      return: "protocol + (type(target) == int ? ' number ' : ' name ') + string(target)"

    keyOfTarget:
      args: [servicePort]
      return: portKey(servicePort.?protocol.orValue('TCP'), services.targetOf(servicePort))

    declaredKeys:
      args: [ports]
      return: setOf(ports.map(p, portKey(p.protocol, p.port)) + ports.map(p, portKey(p.protocol, p.name)))

    # The ports of a Service that lead to no declared port of any of its workloads.
    unmetPorts:
      args: [workloads, servicePorts]
      let:
        # The first workload usually settles it, however many there are.
        ofFirst: declaredKeys(workloads[0].ports)
        ofAll: >-
          declaredKeys(atMost(workloads.map(w, w.ports).flatten(), 10000, "ports on a Service's workloads"))
        doubted: >-
          servicePorts.filter(port, !(keyOfTarget(port) in ofFirst) && !(services.targetOf(port) in injectedPorts))
      return: 'size(workloads) == 0 ? [] : doubted.filter(port, !(keyOfTarget(port) in ofAll))'

    # The declared ports of a workload to which none of a Service's ports leads.
    unreachedPorts:
      args: [workload, servicePorts]
      let:
        targets: setOf(servicePorts.map(port, keyOfTarget(port)))
      return: >-
        workload.ports.filter(p, !(portKey(p.protocol, p.port) in targets) && !(portKey(p.protocol, p.name) in targets))

    # The unmetPorts whose target is a name that is likely a slip. Charts list the ports of features that are off, so
    # beside a port that arrives it takes traffic from outside, or a declared port that was plainly meant.
    unknownNamePorts:
      args: [workloads, service]
      let:
        unmet: unmetPorts(workloads, service.ports)
        named: unmet.filter(port, type(services.targetOf(port)) == string)
        unreached: unreachedPorts(workloads[0], service.ports)
      return: >-
        size(unmet) == size(service.ports) || services.isExposed(service) ? named
        : named.filter(port, isRouted(service, port) || wasMeantForOneOf(port, unreached))

    wasMeantForOneOf:
      args: [servicePort, ports]
      return: >-
        ports.exists(p, p.port == servicePort.port || isNamesake(p, servicePort))
        || wording.likeliestName(services.targetOf(servicePort), ports.filter(p, p.name != '')).hasValue()

    isNamesake:
      args: [port, servicePort]
      return: port.name != '' && port.name == servicePort.?name.orValue('')

    # The unmetPorts whose target is a number that is likely a slip. Pods need not declare a port, so it takes more than
    # its absence: a declared port that the Service was plainly meant for.
    mistakenNumberPorts:
      args: [workloads, service]
      let:
        unmet: unmetPorts(workloads, service.ports)
        forTraffic: >-
          unmet.filter(port, type(services.targetOf(port)) == int && port.?protocol.orValue('TCP') == 'TCP'
            && !port.?name.orValue('').matches(sidePortPattern))
        listenedOn: setOf(workloads.map(w, w.mentionedPorts + w.ports.map(p, p.port)).flatten().map(n, string(n)))
        doubted: >-
          size(forTraffic) == 0 || !workloads.all(w, w.declaresPorts) ? []
          : forTraffic.filter(port, !(string(services.targetOf(port)) in listenedOn))
        spare: sparePorts(workloads[0], service.ports).filter(p, p.protocol == 'TCP')
        otherServices: >-
          selectors.servicesSelecting(service.namespace, workloads[0].labels).filter(s, s.name != service.name)
        unclaimed: >-
          sparePorts(workloads[0], service.ports + otherServices.map(s, s.ports).flatten())
            .filter(p, p.protocol == 'TCP')
        leadsNowhere: size(unmet) == size(service.ports) && !service.headless
      return: >-
        doubted.filter(port, size(spare) > 0
          && (isRouted(service, port) ? spare : unclaimed).exists(p, leadsNowhere || isNamesake(p, port)))

    ingressesAt:
      args: [serviceId, port]
      return: cluster.seen('ingressesByBackend', serviceId + ':' + port)

    isRouted:
      args: [service, port]
      let:
        id: service.namespace + '/' + service.name
      return: "[string(port.port), port.?name.orValue('')].exists(name, size(ingressesAt(id, name)) > 0)"

    # The Ingresses seen so far, as {id, route}, whose backend ingress-nginx takes for a port of a Service {id, ports}.
    ingressesUsing:
      args: [service, port]
      let:
        names: "[string(port.port), port.?name.orValue('-'), string(port.?targetPort.orValue(0))]"
        used: >-
          names.filter(name, size(ingressesAt(service.id, name)) > 0 && services.portsNamed(service, name)[0] == port)
      return: used.map(name, ingressesAt(service.id, name)).flatten()

    # The declared ports for traffic to which none of a Service's ports leads.
    sparePorts:
      args: [workload, servicePorts]
      return: unreachedPorts(workload, servicePorts).filter(p, !p.name.matches(sidePortPattern))

    # The declared ports of a workload, for a message: http 8080/TCP, 53/UDP.
    describePorts:
      args: [workload]
      return: >-
        size(workload.ports) == 0 ? 'no ports'
        : workload.ports.map(p, (p.name == '' ? '' : p.name + ' ') + string(p.port) + '/' + p.protocol).join(', ')

  indexes:
    # The Ingresses but cert-manager's solvers, by NAMESPACE/SERVICE:PORT with the port as the backend writes it.
    ingressesByBackend:
      kinds: [Ingress]
      when: '!certificates.isSolver(object)'
      keys: >-
        ingress.services(object)
          .map(service, meta.namespaceOf(object) + '/' + service.?name.orValue('') + ':' + ingress.backendPort(service))
      value:
        id: meta.id(object)
        route: classes.route(object)
