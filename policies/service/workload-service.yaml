apiVersion: portcullis/v1
kind: Policy
metadata:
  name: workload-service
spec:
  summary: A workload must fit the Services that the cluster already has for it.
  description: >-
    Helm creates a Service before its workload, when there is nothing to compare it with, so its faults show only now.
    A Service is taken to be for a workload if it has its name, or selects its pods, or did before this change.
    Where the two are judged together, in files or in a scan, the finding is on the Service alone.
  kinds: [Deployment, DaemonSet, StatefulSet]
  imports: [controllers, pods, selectors, services, target-ports, wording, workloads]
  let:
    ns: request.namespace
    # The name without an end such as -svc or -deployment, so that web-svc is a namesake of web.
    stem: selectors.nameStem(request.name)
    namesakes: cluster.seen('selectors.servicesByStem', ns + '/' + stem)
    labelSets: '[pods.labels(object)] + (oldObject == null ? [] : [podMetaOf(oldObject).?labels.orValue({})])'
    selecting: labelSets.map(set, selectors.servicesSelecting(ns, set)).flatten().map(s, !s.madeByOperator, s.name)
    # The steps from here on are for each serviceName of the loop below.
    service: services.named(ns, serviceName).value()
    wanted: workloads.templateLabelsIn(service.selector)
    workload: workloads.summary(object)
    others: workloads.selectedBy(ns, wanted)
    members: '[workload] + others'
    selected: hasLabels(pods.labels(object), wanted)
  for:
    serviceName: (namesakes + selecting).distinct().filter(name, !cluster.isFromFile('Service', ns, name))
  when: size(wanted) > 0 && request.origin != 'stored' && !services.madeByOperator(object)
  rules:
    - name: not-selected
      action: warn
      let:
        selector: wording.describeLabels(wanted)
        labels: wording.describeLabels(pods.labels(object))
        # Clustered programs label their own pods as they elect a leader, so a template may lack part of the selector.
        thesePodsMayFitLater: selectors.labelsItself(workload, wanted)
        otherPodsMayFitLater: selectors.isLabelledLater(ns, wanted)
      when: '!selected && size(others) == 0 && !thesePodsMayFitLater && !otherPodsMayFitLater'
      field: podMeta.labels
      message: Service ${serviceName} selects ${selector}, which matches no pod. These have ${labels}.
      symptom: 'No endpoints: connection refused, or 503 with "Service ... does not have any active Endpoint"'
      fix: Set the Service's selector to ${workload.selector}, or give the pods its labels.

    - name: missing-port
      action: warn
      for:
        port: 'selected ? targetPorts.unknownNamePorts(members, service) + mistakenNumbers : []'
      let:
        mistakenNumbers: >-
          size(controllers.containers(object)) > 0 ? [] : targetPorts.mistakenNumberPorts(members, service)
        target: services.targetOf(port)
        declaredList: targetPorts.describePorts(workload)
        spare: targetPorts.sparePorts(workload, service.ports)
        likeliestPort: spare.first().optMap(p, string(p.port)).orValue('a port on which the pods listen')
      # A Service of another name may also select a workload that is yet to come and has the port.
      when: serviceName in namesakes || size(spare) > 0
      field: podSpec.containers[0].ports
      message: Port ${port.port} of Service ${serviceName} leads to ${target}, but these pods declare ${declaredList}.
      symptom: >-
        Connection refused, or 502 with "connect() failed (111: Connection refused) while connecting to upstream"
      fix: Set the Service's targetPort to ${likeliestPort}, or declare the port ${target} here.

    - name: nodes-without-pod
      action: warn
      let:
        coverage: services.nodePortCoverage(members)
        coveredNodes: coverage.value()
      when: selected && service.type == 'NodePort' && service.keepsClientAddress && coverage.hasValue()
      field: "object.kind == 'DaemonSet' ? podSpec : dyn(object).spec.replicas"
      message: >-
        Service ${serviceName} has externalTrafficPolicy Local, so a node without a pod drops its traffic, and these
        pods run on ${coveredNodes}.
      symptom: Connections to the node port time out on some nodes, or after a pod has moved
      fix: Set the Service's externalTrafficPolicy to Cluster, or run the pods as a DaemonSet on every node.
