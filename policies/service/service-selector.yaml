apiVersion: portcullis/v1
kind: Policy
metadata:
  name: service-selector
spec:
  summary: A Service's selector must match the labels of some pods.
  description: >-
    Helm and most manifests create a Service before its workload, so matching nothing is only a note. It is a warning
    when the workload that was meant can be seen, or when an Ingress already sends traffic there. Among more than 100
    workloads, a fitting port alone does not show which was meant.
  symptom: >-
    No endpoints: connection refused, or 503 with "Service ... does not have any active Endpoint" in the controller's
    log
  kinds: [Service]
  imports: [neighbours, selectors, services, target-ports, wording, workloads]
  let:
    ns: request.namespace
    wanted: workloads.templateLabelsIn(services.selector(object))
    written: wording.describeLabels(wanted)
    stem: selectors.nameStem(request.name)
    names: '[request.name, stem, stem + "-deployment", stem + "-deploy"].distinct()'
    namesakes: names.map(name, cluster.find('workloads.byId', ns + '/' + name, ns)).flatten()
    formerlySelected: 'oldObject == null ? [] : workloads.selectedBy(ns, oldObject.spec.?selector.orValue({}))'
    others: atMost(cluster.find('workloads.byNamespace', ns, ns), 4000, 'workloads in the namespace')
    ports: services.summary(object).ports
    # A workload that has a Service may have a second one, which is then named after it.
    candidates: others.filter(w, request.name.startsWith(w.name + '-') || !selectors.hasOwnService(w))
    lookalike: >-
      candidates.findFirst(w, selectors.nearlySelects(wanted, w)
        || size(others) <= 100 && size(targetPorts.unmetPorts([w], ports)) < size(ports) && !selectors.hasOwnService(w))
    meant: namesakes.first().or(formerlySelected.first()).or(lookalike)
    fittingAbroad: >-
      (names + wanted.map(key, string(wanted[key]))).distinct().map(name, cluster.seen('workloads.byName', name))
        .flatten().filter(w, hasLabels(w.labels, wanted))
    # With a Service of this name beside it, it is another installation of the same thing.
    abroad: >-
      atMost(fittingAbroad, 5000, 'namesakes in other namespaces')
        .findFirst(w, !services.named(w.namespace, request.name).hasValue() && !selectors.hasOwnService(w))
    routed: cluster.find('neighbours.byService', ns + '/' + request.name, ns).first()
  when: >-
    size(wanted) > 0 && size(services.selectedWorkloads(object)) == 0 && !services.madeByOperator(object)
    && !namesakes.exists(w, selectors.labelsItself(w, wanted)) && !selectors.isLabelledLater(ns, wanted)
  rules:
    - name: wrong-labels
      action: warn
      replaces: [workload-service/not-selected]
      let:
        workloadName: workloads.title(meant.value())
        itsLabels: wording.describeLabels(meant.value().labels)
        itsSelector: meant.value().selector
      when: meant.hasValue()
      field: object.spec.selector
      message: The selector ${written} matches no pod. Those of ${workloadName} have ${itsLabels}.
      fix: If those are the pods meant, set selector to ${itsSelector}.

    - name: wrong-namespace
      action: warn
      let:
        workloadName: workloads.title(abroad.value())
        itsNamespace: abroad.value().namespace
      when: '!meant.hasValue() && abroad.hasValue()'
      field: object.spec.selector
      message: >-
        The selector ${written} matches no pod in namespace ${ns}. It fits ${workloadName}, but a Service
        reaches only its own namespace.
      fix: Create the Service in namespace ${itsNamespace}, or the workload in ${ns}.

    - name: routed-to-nothing
      action: warn
      let:
        ingress: routed.value().id
      when: '!meant.hasValue() && !abroad.hasValue() && routed.hasValue()'
      field: object.spec.selector
      message: The selector ${written} matches no pod, and Ingress ${ingress} sends traffic to this Service.
      fix: 'Create the workload, or compare the selector with: kubectl get pods -n ${ns} --show-labels'

    - name: no-pods-yet
      action: note
      when: '!meant.hasValue() && !abroad.hasValue() && !routed.hasValue()'
      field: object.spec.selector
      message: The selector ${written} matches no pod or workload in namespace ${ns}.
      fix: 'Create the workload, or compare the selector with: kubectl get pods -n ${ns} --show-labels'
