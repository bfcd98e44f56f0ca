apiVersion: portcullis/v1
kind: Library
metadata:
  name: selectors
spec:
  summary: Which workload a Service that selects nothing was meant for.
  imports: [caps, meta, services, workloads]
  exports: [hasOwnService, labelsItself, nameStem, nearlySelects, servicesByStem, servicesSelecting]

  data:
    kindSuffixes: [-service, -svc, -deployment, -deploy]

  functions:
    nameStem:
      args: [name]
      return: >-
        kindSuffixes.filter(suffix, name.endsWith(suffix)).first()
          .optMap(suffix, name.substring(0, size(name) - size(suffix))).orValue(name)

    # Clustered programs label their own pods as they elect a leader, so the template has only the rest of the selector.
    labelsItself:
      args: [workload, selector]
      let:
        unmet: selector.filter(key, workload.labels[?key] != optional.of(selector[key]))
      return: >-
        size(unmet) < size(selector) && unmet.all(key, !(key in workload.labels)
          && (workload.kind == 'StatefulSet'
            || (key + '=' + selector[key]).matches('role|leader|active|primary|master')))

    # Every value of the selector is on the pods, if under another key or a letter or two off.
    nearlySelects:
      args: [selector, workload]
      let:
        values: workload.labels.map(key, workload.labels[key])
      return: selector.all(key, nearest(selector[key], values).hasValue())

    hasOwnService:
      args: [workload]
      let:
        found: cluster.find('services.byNamespace', workload.namespace, workload.namespace)
      return: >-
        size(found) > caps.maxCompared
        || found.exists(service, size(service.selector) > 0 && hasLabels(workload.labels, service.selector))

    # The names of the Services that select pods with these labels.
    servicesSelecting:
      args: [ns, labels]
      return: >-
        workloads.labelKeys(ns, labels).map(key, caps.firstFew(cluster.seen('servicesByLabel', key))).flatten()
          .filter(service, hasLabels(labels, workloads.templateLabelsIn(service.selector))).map(service, service.name)

    # Whether someone wrote a Service for the pods of a workload.
    isWrittenForPods:
      args: [object]
      return: size(workloads.templateLabelsIn(services.selector(object))) > 0 && !services.madeByOperator(object)

  indexes:
    # The Services that were written for pods, by NAMESPACE/ and the nameStem of their name.
    servicesByStem:
      kinds: [Service]
      when: isWrittenForPods(object)
      keys: meta.namespaceOf(object) + '/' + nameStem(meta.name(object))
      value: services.summary(object)

    # The same, by each label of their selector.
    servicesByLabel:
      kinds: [Service]
      when: isWrittenForPods(object)
      keys: workloads.labelKeys(meta.namespaceOf(object), workloads.templateLabelsIn(services.selector(object)))
      value: services.summary(object)
