apiVersion: portcullis/v1
kind: Policy
metadata:
  name: route-rule
spec:
  summary: Each rule of a route needs a backend or a filter that answers, and the filters that it names.
  kinds: [HTTPRoute, GRPCRoute, TLSRoute]
  imports: [extensions, gateways, routes]
  rules:
    - name: no-backend
      action: warn
      for:
        rule: routes.rules(object)
      let:
        mayAnswer: >-
          rule.?filters.orValue([]).exists(filter, has(filter.requestRedirect) || has(filter.extensionRef)
            || has(filter.cors) && rule.?matches.orValue([]).exists(match, match.?method.orValue('') == 'OPTIONS'))
      # In a mesh, a rule without backends leads to its parent Service.
      when: rule.?backendRefs.orValue([]).size() == 0 && !mayAnswer && !routes.isForMeshOnly(object)
      field: rule
      message: This rule has neither backendRefs nor a filter that answers.
      symptom: 500 for its requests, or 503 from Traefik, while the route is Accepted
      fix: 'Add "backendRefs: [{name: SERVICE, port: PORT}]". If backendRefs starts the next rule, remove its dash.'

    - name: no-weight
      action: warn
      for:
        rule: routes.rules(object)
      let:
        backends: rule.?backendRefs.orValue([])
      when: backends.size() > 0 && backends.all(backend, backend.?weight.orValue(1) == 0)
      field: backends[0].weight
      message: Every backend of this rule has weight 0, so none gets a request.
      symptom: 500 or 503 for its requests, while the route is Accepted
      fix: 'Give one of them "weight: 1".'

    - name: missing-filter
      action: warn
      for:
        reference: routes.filters(object).map(filter, filter.?extensionRef).unwrapOpt()
      let:
        target: referenceTarget(object, reference, '', '')
        targetTitle: gateways.targetTitle(target)
      when: extensions.isMissing(target)
      field: reference.name
      message: There is no ${targetTitle}. A filter must be in the namespace of its route.
      symptom: 500 or 404 for the requests of this rule
      fix: Create ${targetTitle}, or correct the name.

    - name: filter-group
      action: warn
      for:
        reference: routes.filters(object).map(filter, filter.?extensionRef).unwrapOpt()
      let:
        written: reference.?group.orValue('')
        group: extensions.filterGroups[reference.kind]
      # Traefik read the last of these up to its release 2.
      when: >-
        reference.?kind.orValue('') in extensions.filterGroups && written != group
        && (!written.contains('.') || written.startsWith(group + '/') || written == 'traefik.containo.us')
      field: reference.group
      value: ${group}
      message: The group of a ${reference.kind} is ${group}, not "${written}".
      symptom: 500 or 404 for the requests of this rule
      fix: 'Write "group: ${group}".'
