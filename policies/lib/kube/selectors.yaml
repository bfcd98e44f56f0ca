apiVersion: portcullis/v1
kind: Library
metadata:
  name: selectors
spec:
  summary: Which Services select a workload, and which workload a Service that selects nothing was meant for.
  imports: [meta, services, workloads]
  exports:
    [hasOwnService, isLabelledLater, labelsItself, nameStem, nearlySelects, servicesByNamespace, servicesSelecting]

  data:
    # Ends of a name that only tell the object's kind.
    kindSuffixes: [-service, -svc, -deployment, -deploy]

  checks:
    kindSuffixes: "value.matches('^-[a-z0-9-]+$') ? '' : 'Write the end of a name with its hyphen, such as -svc.'"

  functions:
    # A name without an end that only tells its kind, such as -svc.
    nameStem:
      args: [name]
      return: >-
        kindSuffixes.findFirst(suffix, name.endsWith(suffix))
          .optMap(suffix, name.substring(0, size(name) - size(suffix))).orValue(name)

    # Whether a workload's pods may come to fit a selector by themselves. Clustered programs label their own pods as
    # they elect a leader, so the template has only the rest of the selector.
    labelsItself:
      args: [workload, selector]
      let:
        unmet: selector.filter(key, workload.labels[?key] != optional.of(selector[key]))
        namesRole: unmet.all(key, (key + '=' + selector[key]).matches('role|leader|active|primary|master'))
      return: >-
        size(unmet) < size(selector) && unmet.all(key, !(key in workload.labels))
        && (workload.kind == 'StatefulSet' || namesRole)

    # Whether some workload of a namespace labelsItself to fit a selector. It is unknown while some workloads are.
    isLabelledLater:
      args: [ns, selector]
      let:
        sharingLabel: selector.transformList(key, value, workloads.having(ns, key, value)).flatten()
        lackingKey: >-
          atMost(sharingLabel, 20000, 'workloads that share a label')
            .filter(w, selector.exists(key, !(key in w.labels)))
      return: >-
        size(cluster.find('workloads.byNamespace', ns, ns)) > 0
        && atMost(lackingKey, 4000, 'workloads that fit in part').exists(w, labelsItself(w, selector))

    # Whether every value of a selector is on a workload's pods, if under another key or a letter or two off.
    nearlySelects:
      args: [selector, workload]
      let:
        values: workload.labels.map(key, workload.labels[key])
      return: selector.all(key, nearest(selector[key], values).hasValue())

    servicesIn:
      args: [ns]
      return: cluster.find('servicesByNamespace', ns, ns)

    # Whether a Service, other than the one under review, selects a workload.
    hasOwnService:
      args: [workload]
      return: size(selectingAny(servicesIn(workload.namespace), [workload.labels])) > 0

    # The Services seen so far that select pods with these labels, as servicesByNamespace keeps them.
    servicesSelecting:
      args: [ns, labels]
      return: selectingAny(cluster.seen('servicesByNamespace', ns), [labels])

    templateSelector:
      args: [object]
      return: workloads.templateLabelsIn(services.selector(object))

  indexes:
    # The Services of a namespace that select pods, as {id, name, selector, ports, madeByOperator}. The selector has
    # only the labels that a template can have.
    servicesByNamespace:
      kinds: [Service]
      when: size(templateSelector(object)) > 0
      keys: meta.namespaceOf(object)
      value:
        id: meta.id(object)
        name: meta.name(object)
        selector: templateSelector(object)
        ports: services.summary(object).ports
        madeByOperator: services.madeByOperator(object)
