apiVersion: portcullis/v1
kind: Policy
metadata:
  name: service-target-port
spec:
  summary: A Service's targetPort must be a port of its pods.
  description: >-
    A name must be declared by the pods, unless it is for a feature that is off and the Service's other ports arrive. A
    number need not be, so it is doubted only when the pods mention it nowhere and declare a TCP port that was plainly
    meant: no other Service leads to it, and it has the name of the Service's port or none of the Service's ports
    arrives.
  kinds: [Service]
  imports: [controllers, services, target-ports, workloads]
  let:
    selectedWorkloads: services.selectedWorkloads(object)
    workload: selectedWorkloads[0]
    spare: targetPorts.sparePorts(workload, object.spec.ports)
    workloadName: workloads.title(workload)
    declaredList: targetPorts.describePorts(workload)
  when: size(selectedWorkloads) > 0 && !services.madeByOperator(object)
  rules:
    - name: unknown-name
      action: warn
      replaces: [workload-service/missing-port]
      for:
        port: targetPorts.unknownNamePorts(selectedWorkloads, services.summary(object))
      let:
        target: services.targetOf(port)
        protocol: port.?protocol.orValue('TCP')
        declared: workload.ports.filter(p, p.protocol == protocol)
        meant: nearest(target, declared.map(p, p.name)).optMap(name, dyn(name)).or(spare.first().optMap(p, p.port))
        # A name holds for one protocol, while a program may listen on the number under both.
        otherProtocol: >-
          workload.ports.findFirst(p, p.name == target).optMap(p,
            string(p.port) + ' if the pods also listen there over ' + protocol + ', or else protocol to ' + p.protocol)
        advice: otherProtocol.or(meant.optMap(m, string(m))).orValue('the number on which the pods listen')
      field: port.targetPort
      message: >-
        No ${protocol} port of ${workloadName} is named "${target}", so port ${port.port} leads nowhere. It declares
        ${declaredList}.
      symptom: Connection refused, or 503 with "Service ... does not have any active Endpoint" in the controller's log
      fix: Set targetPort to ${advice}.

    - name: undeclared-number
      action: warn
      replaces: [workload-service/missing-port]
      for:
        port: >-
          controller.hasValue() ? closedPorts
          : targetPorts.mistakenNumberPorts(selectedWorkloads, services.summary(object))
      let:
        controller: >-
          controllers.inSight.findFirst(c, c.flagsKnown && c.namespace == workload.namespace && c.name == workload.name)
        unbound: >-
          targetPorts.unmetPorts(selectedWorkloads, services.summary(object).ports)
            .filter(p, type(services.targetOf(p)) == int && !(services.targetOf(p) in controller.value().boundPorts))
        # A controller's ports are known, but for those of the entries of its TCP and UDP ConfigMaps.
        streamProtocols: >-
          ['TCP', 'UDP']
            .filter(name, controller.value().flags[?name.lowerAscii() + '-services-configmap'].orValue('') != '')
        closedPorts: >-
          unbound.filter(p, !(p.?protocol.orValue('TCP') in streamProtocols)
            || p.port in [80, 443] && p.?protocol.orValue('TCP') == 'TCP')
        target: services.targetOf(port)
        protocol: port.?protocol.orValue('TCP')
        meant: >-
          (spare.filter(p, p.name == port.?name.orValue('')) + spare).filter(p, p.protocol == protocol).first()
            .optMap(p, string(p.port)).orValue('a port on which the pods listen')
      field: port.targetPort
      message: Port ${port.port} leads to ${target}/${protocol}, but ${workloadName} declares ${declaredList}.
      symptom: >-
        Connection refused, or 502 with "connect() failed (111: Connection refused) while connecting to upstream"
      fix: Set targetPort to ${meant}, or declare containerPort ${target} if they do listen there.
