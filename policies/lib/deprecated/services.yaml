apiVersion: portcullis/v1
kind: Library
metadata:
  name: services
spec:
  deprecated: true
  summary: Which pods a Service selects, and which of their ports it leads to.
  imports: [services, target-ports, wording]
  let:
    injectedPorts: targetPorts.injectedPorts
    serviceType: services.typeOf(object)
    serviceSelector: services.selector(object)
    selectedWorkloads: services.selectedWorkloads(object)
    madeByOperator: services.madeByOperator(object)
  functions:
    serviceNamed: { args: [ns, name], return: 'services.named(ns, name)' }
    targetOf: { args: [servicePort], return: services.targetOf(servicePort) }
    # The declared ports of a workload to which a Service's port leads.
    portsReached:
      args: [workload, servicePort]
      let:
        target: targetOf(servicePort)
      return: >-
        workload.ports.filter(p, target in [p.port, p.name] && p.protocol == servicePort.?protocol.orValue('TCP'))
    missesPort:
      args: [workloads, servicePort]
      return: >-
        size(workloads) > 0 && size(workloads) <= maxNeighbours
        && !workloads.exists(w, size(portsReached(w, servicePort)) > 0) && !(targetOf(servicePort) in injectedPorts)
    sparePorts: { args: [workload, servicePorts], return: 'targetPorts.sparePorts(workload, servicePorts)' }
    # A number need not be declared, so it takes a likelier port, and no mention of this one, to doubt it.
    doubtsNumber:
      args: [workloads, servicePorts, target]
      return: >-
        size(sparePorts(workloads[0], servicePorts)) > 0
        && workloads.all(w, w.declaresPorts && !(target in w.mentionedPorts))
    describePorts: { args: [workload], return: targetPorts.describePorts(workload) }
    describeLabels: { args: [labels], return: wording.describeLabels(labels) }
    nodePortCoverage: { args: [selected], return: services.nodePortCoverage(selected) }
