apiVersion: portcullis/v1
kind: Policy
metadata:
  name: canary
spec:
  summary: A canary takes effect only beside a primary Ingress with the same host, path and path type.
  symptom: The canary gets no requests
  kinds: [Ingress]
  imports: [annotation-names, annotations, backends, canaries, ingress, neighbours, wording]
  let:
    nginxPrefix: annotations.prefix(object)
    isCanary: annotations.isCanary(object)
    settings: >-
      annotations.names(object).filter(name, name.startsWith('canary-') && name in annotationNames.knownAnnotations)
    selectors: "['canary-weight', 'canary-by-header', 'canary-by-cookie']"
    headerSettings: settings.filter(name, name.startsWith('canary-by-header-'))
    intendedNames: annotations.intendedNames(object)
    # For each path of a canary, the primaries and the other canaries that have it too.
    overlaps: 'isCanary ? ingress.paths(object).map(location, canaries.overlapAt(object, location)) : []'
  when: annotations.names(object).exists(name, name.startsWith('canary'))
  rules:
    - name: not-switched-on
      action: warn
      let:
        setting: settings[0]
      when: settings.size() > 0 && !('canary' in intendedNames)
      field: object.metadata.annotations[nginxPrefix + 'canary']
      value: 'true'
      message: '${setting} is ignored without canary: "true", so this is an ordinary Ingress.'
      fix: 'Add the annotation ${nginxPrefix}canary: "true".'
    - name: no-traffic
      action: warn
      when: isCanary && headerSettings.size() == 0 && !selectors.exists(name, name in intendedNames)
      field: object.metadata.annotations[nginxPrefix + 'canary']
      message: This canary has no weight, header or cookie that would select a request for it.
      fix: 'Add ${nginxPrefix}canary-weight: "10", or canary-by-header or canary-by-cookie.'
    - name: value-without-header
      action: warn
      let:
        setting: headerSettings[0]
        written: annotations.value(object, headerSettings[0])
      when: isCanary && headerSettings.size() > 0 && !('canary-by-header' in intendedNames)
      field: object.metadata.annotations[nginxPrefix + headerSettings[0]]
      message: ${setting} is "${written}", but no annotation says of which header.
      fix: "Add the header's name, as in ${nginxPrefix}canary-by-header: X-Canary."
    - name: no-primary
      action: warn
      for:
        location: overlaps.filter(overlap, overlap.primaries.size() == 0).map(overlap, overlap.location)
      let:
        pathType: "location.exact ? 'Exact' : 'Prefix'"
        site: wording.hostTitle(location.host)
        hint: canaries.offerOn(object, location.host)
      field: location.entry.path
      message: >-
        No primary Ingress of this controller has the ${pathType} path ${location.path} on ${site}, so this canary is
        dropped.${hint}
      symptom: The canary gets no requests; the controller logs "unable to find real backend for alternative backend"
      fix: Use the class, host, path and pathType of the primary Ingress, or create that first.
    - name: same-backend
      action: warn
      for:
        overlap: overlaps
      let:
        location: overlap.location
        twin: >-
          overlap.primaries.findFirst(n, n.route.namespace == request.namespace && neighbours.leadsAlike(n, location))
        primary: twin.value()
        backend: ingress.backendOf(location)
      when: twin.hasValue()
      field: location.entry.backend.service.name
      message: This canary and its primary, ${primary.id}, both lead to ${backend}, so there is nothing to split.
      fix: Give the new version a Service of its own, and name that here.
    - name: shared-backend
      action: warn
      for:
        backend: 'isCanary ? backends.resolved(object) : []'
      let:
        servicePort: backend.name + ':' + backend.port
        users: >-
          cluster.seen('neighbours.byService', request.namespace + '/' + backend.name)
            .filter(n, neighbours.usesBackend(n, backend.name, backend.port) && canaries.isPrimary(object, n))
        user: users[0]
        primaryIds: setOf(overlaps.map(overlap, overlap.primaries.map(n, n.id)).flatten())
      # A primary with the same backend is reported by same-backend.
      when: users.size() > 0 && !users.exists(n, n.id in primaryIds)
      field: backend.written.name
      message: >-
        ${servicePort} is also the backend of ${user.id}, which is no canary. The controller keeps one upstream for
        both, so only the older Ingress works.
      symptom: The canary gets no requests, or the other Ingress answers 404
      fix: Copy Service ${backend.name} as ${backend.name}-canary, with its selector and ports, and name the copy here.
    - name: second-canary
      action: warn
      for:
        overlap: overlaps.filter(overlap, overlap.primaries.size() > 0)
      let:
        earlier: overlap.canaries.findFirst(n, !neighbours.isOlderThan(object, n))
        otherIngress: earlier.value()
        site: wording.hostTitle(overlap.location.host)
      when: earlier.hasValue()
      field: overlap.location.entry.path
      message: >-
        ${otherIngress.id} is already the canary for ${overlap.location.path} on ${site}, and a path can have only one.
      fix: Delete ${otherIngress.id}, or change its backend instead.
