apiVersion: portcullis/v1
kind: Library
metadata:
  name: target-ports
spec:
  summary: Which of a Service's ports probably lead nowhere.
  imports: [caps, neighbours, services, wording]
  exports: [describePorts, mistakenNumberPorts, portsReached, sparePorts, unknownNamePorts, unmetPorts]

  data:
    # Names of ports that carry no application traffic, and that pods often leave undeclared.
    sidePortPattern: metric|prom|health|admin|debug|probe|status|monitor|telemetry|jmx
    # Service meshes add these to pods, so no template has them.
    injectedPorts: [http-envoy-prom, linkerd-admin, linkerd-proxy, 3500, 4143, 4191, 15020, 15021, 15090, 50001, 50002]

  functions:
    # Ports are matched through sets, since a Service may have hundreds. A name may be all digits.
    portKey:
      args: [protocol, target]
      return: "protocol + (type(target) == int ? ' number ' : ' name ') + string(target)"

    keyOfTarget:
      args: [servicePort]
      return: portKey(servicePort.?protocol.orValue('TCP'), services.targetOf(servicePort))

    # The ports of a Service that lead to no declared port of any of its workloads.
    unmetPorts:
      args: [workloads, servicePorts]
      let:
        declared: >-
          setOf(workloads.map(w, w.ports).distinct().flatten()
            .map(p, [portKey(p.protocol, p.port), portKey(p.protocol, p.name)]).flatten().distinct())
      return: >-
        size(workloads) == 0 || size(workloads) > caps.maxNeighbours ? []
        : servicePorts.filter(port, !(keyOfTarget(port) in declared) && !(services.targetOf(port) in injectedPorts))

    # The declared ports of a workload to which none of a Service's ports leads.
    unreachedPorts:
      args: [workload, servicePorts]
      let:
        targets: setOf(servicePorts.map(port, keyOfTarget(port)).distinct())
      return: >-
        workload.ports.filter(p, !(portKey(p.protocol, p.port) in targets) && !(portKey(p.protocol, p.name) in targets))

    # The unmet ports with a name for a target. Charts list the ports of features that are off, so beside a port that
    # arrives it takes traffic from outside, or a declared port that was plainly meant.
    unknownNamePorts:
      args: [workloads, service]
      let:
        unmet: unmetPorts(workloads, service.ports)
        unreached: unreachedPorts(workloads[0], service.ports)
      return: >-
        unmet.filter(port, type(services.targetOf(port)) == string
          && (size(unmet) == size(service.ports) || services.isExposed(service) || isRouted(service, port)
            || unreached.exists(p, p.port == port.port || p.name != '' && p.name == port.?name.orValue(''))
            || wording.likeliestName(services.targetOf(port), unreached.filter(p, p.name != '')).hasValue()))

    # The unmet ports with a number for a target that is likely a slip. Pods need not declare a port, so it takes
    # more than its absence: a declared port that the Service was plainly meant for.
    mistakenNumberPorts:
      args: [workloads, service]
      let:
        unmet: unmetPorts(workloads, service.ports)
        listenedOn: workloads.map(w, w.mentionedPorts + w.ports.map(p, p.port)).flatten()
        spare: sparePorts(workloads[0], service.ports).filter(p, p.protocol == 'TCP')
        otherServicesPorts: >-
          cluster.seen('services.byNamespace', service.namespace)
            .filter(s, s.name != service.name && size(s.selector) > 0 && hasLabels(workloads[0].labels, s.selector))
            .map(s, s.ports).flatten()
        unclaimed: sparePorts(workloads[0], service.ports + otherServicesPorts).filter(p, p.protocol == 'TCP')
        leadsNowhere: size(unmet) == size(service.ports) && !service.headless
      return: >-
        unmet.filter(port, type(services.targetOf(port)) == int && port.?protocol.orValue('TCP') == 'TCP'
          && !port.?name.orValue('').matches(sidePortPattern) && workloads.all(w, w.declaresPorts)
          && !(services.targetOf(port) in listenedOn) && size(spare) > 0
          && (isRouted(service, port) ? spare : unclaimed)
              .exists(p, leadsNowhere || p.name != '' && p.name == port.?name.orValue('')))

    isRouted:
      args: [service, port]
      return: >-
        caps.firstFew(cluster.seen('neighbours.byService', service.namespace + '/' + service.name))
          .exists(n, [string(port.port), port.?name.orValue('')]
              .exists(name, {'name': service.name, 'port': name} in n.backends))

    # The declared ports of a workload to which a Service's port leads.
    portsReached:
      args: [workload, servicePort]
      let:
        target: services.targetOf(servicePort)
      return: >-
        workload.ports.filter(p, target in [p.port, p.name] && p.protocol == servicePort.?protocol.orValue('TCP'))

    # The declared ports for traffic to which none of a Service's ports leads.
    sparePorts:
      args: [workload, servicePorts]
      return: unreachedPorts(workload, servicePorts).filter(p, !p.name.matches(sidePortPattern))

    describePorts:
      args: [workload]
      return: >-
        size(workload.ports) == 0 ? 'no ports'
        : workload.ports.map(p, (p.name == '' ? '' : p.name + ' ') + string(p.port) + '/' + p.protocol).join(', ')
