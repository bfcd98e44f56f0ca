apiVersion: portcullis/v1
kind: Library
metadata:
  name: selector-hints
spec:
  deprecated: true
  summary: Which workload a Service that selects nothing was meant for.
  imports: [selectors]
  let:
    kindSuffixes: selectors.kindSuffixes
  functions:
    nameStem: { args: [name], return: selectors.nameStem(name) }
    labelsItself: { args: [workload, selector], return: 'selectors.labelsItself(workload, selector)' }
    nearlySelects: { args: [selector, workload], return: 'selectors.nearlySelects(selector, workload)' }
    hasOwnService: { args: [workload], return: selectors.hasOwnService(workload) }
    storedServicesSelecting:
      args: [ns, labels]
      return: >-
        labels.map(key, firstFew(cluster.seen('storedServices', ns + '/' + key + '=' + string(labels[key])))).flatten()
          .filter(service, hasLabels(labels, service.selector)).map(service, service.name)
  indexes:
    # Only what the API server has stored has a uid. Found by NAMESPACE/STEM and NAMESPACE/LABEL=VALUE.
    storedServices:
      kinds: [Service]
      let:
        ns: object.metadata.namespace
        selector: templateLabelsIn(serviceSelector)
      when: has(object.metadata.uid) && size(selector) > 0 && !madeByOperator
      keys: >-
        [ns + '/' + nameStem(object.metadata.name)] + selector.map(key, ns + '/' + key + '=' + string(selector[key]))
      value:
        name: object.metadata.name
        selector: selector
