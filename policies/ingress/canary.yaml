apiVersion: portcullis/v1
kind: Policy
metadata:
  name: canary
spec:
  summary: A canary takes effect only beside a primary Ingress with the same host, path and path type.
  symptom: The canary gets no requests
  kinds: [Ingress]
  imports: [annotation-names, annotations, backends, caps, ingress, neighbours, wording]
  let:
    nginxPrefix: annotations.prefix(object)
    isCanary: annotations.isCanary(object)
    settings: >-
      annotations.names(object).filter(name, name.startsWith('canary-') && name in annotationNames.knownAnnotations)
    selectors: "['canary-weight', 'canary-by-header', 'canary-by-cookie']"
    headerSettings: settings.filter(name, name.startsWith('canary-by-header-'))
    # For each path, the Ingresses that have it too.
    overlaps: >-
      ingress.paths(object)
        .map(location, {'own': location, 'others': cluster.find('neighbours.byLocation', ingress.locationKey(location))
            .filter(n, neighbours.sharesController(object, n))})
  when: annotations.names(object).exists(name, name.startsWith('canary'))
  rules:
    - name: not-switched-on
      action: warn
      let:
        setting: settings[0]
      when: settings.size() > 0 && !('canary' in annotations.intendedNames(object))
      field: object.metadata.annotations[nginxPrefix + 'canary']
      value: 'true'
      message: '${setting} is ignored without canary: "true", so this is an ordinary Ingress.'
      fix: 'Add the annotation ${nginxPrefix}canary: "true".'
    - name: no-traffic
      action: warn
      when: isCanary && headerSettings.size() == 0 && !selectors.exists(name, name in annotations.intendedNames(object))
      field: object.metadata.annotations[nginxPrefix + 'canary']
      message: This canary has no weight, header or cookie that would select a request for it.
      fix: 'Add ${nginxPrefix}canary-weight: "10", or canary-by-header or canary-by-cookie.'
    - name: value-without-header
      action: warn
      let:
        setting: headerSettings[0]
        written: annotations.value(object, headerSettings[0])
      when: isCanary && headerSettings.size() > 0 && !('canary-by-header' in annotations.intendedNames(object))
      field: object.metadata.annotations[nginxPrefix + headerSettings[0]]
      message: ${setting} is "${written}", but no annotation says of which header.
      fix: "Add the header's name, as in ${nginxPrefix}canary-by-header: X-Canary."
    - name: no-primary
      action: warn
      for:
        overlap: 'isCanary ? caps.firstFew(overlaps.filter(o, o.others.all(n, nginxPrefix in n.canaryUnder))) : []'
      let:
        location: overlap.own
        offered: >-
          cluster.seen('neighbours.byHost', location.host)
            .filter(n, !(nginxPrefix in n.canaryUnder) && neighbours.sharesController(object, n))[?0]
            .optMap(n, ' ' + n.id + ' has '
              + n.paths.filter(q, q.host == location.host).map(q, q.path + (q.exact ? ' (Exact)' : '')).join(', ')
              + '.')
        pathType: >-
          location.exact ? 'Exact' : 'Prefix'
        site: wording.hostTitle(location.host)
        hint: offered.orValue('')
      field: location.entry.path
      message: >-
        No primary Ingress of this controller has the ${pathType} path ${location.path} on ${site}, so this canary is
        dropped.${hint}
      symptom: The canary gets no requests; the controller logs "unable to find real backend for alternative backend"
      fix: Use the class, host, path and pathType of the primary Ingress, or create that first.
    - name: same-backend
      action: warn
      # Each costs a search through the primary's paths, which may be hundreds.
      for:
        overlap: 'isCanary ? caps.firstFew(overlaps) : []'
      let:
        location: overlap.own
        twins: >-
          overlap.others.filter(n, !(nginxPrefix in n.canaryUnder) && n.route.namespace == request.namespace
            && n.paths.exists(q,
              q.host == location.host && q.path == location.path && q.backend == ingress.backendOf(location)))
        primary: twins[0]
        backend: ingress.backendOf(location)
      when: twins.size() > 0
      field: location.entry.backend.service.name
      message: This canary and its primary, ${primary.id}, both lead to ${backend}, so there is nothing to split.
      fix: Give the new version a Service of its own, and name that here.
    - name: shared-backend
      action: warn
      for:
        backend: 'isCanary ? caps.firstFew(backends.resolved(object)) : []'
      let:
        id: backend.name + ':' + backend.port
        # A primary with the same backend is the case above.
        primaries: caps.firstFew(overlaps).map(o, o.others.map(n, n.id)).flatten()
        users: >-
          caps.firstFew(cluster.seen('neighbours.byService', request.namespace + '/' + backend.name))
            .filter(n, {'name': backend.name, 'port': backend.port} in n.backends && !(nginxPrefix in n.canaryUnder)
              && neighbours.sharesController(object, n))
        user: users[0]
      when: users.size() > 0 && !users.exists(n, n.id in primaries)
      field: backend.written.name
      message: >-
        ${id} is also the backend of ${user.id}, which is no canary. The controller keeps one upstream for both, so only
        the older Ingress works.
      symptom: The canary gets no requests, or the other Ingress answers 404
      fix: Copy Service ${backend.name} as ${backend.name}-canary, with its selector and ports, and name the copy here.
    - name: second-canary
      action: warn
      for:
        overlap: 'isCanary ? overlaps : []'
      let:
        rivals: overlap.others.filter(n, nginxPrefix in n.canaryUnder && !neighbours.isOlderThan(object, n))
        rival: rivals[0]
        site: wording.hostTitle(overlap.own.host)
      when: rivals.size() > 0 && overlap.others.exists(n, !(nginxPrefix in n.canaryUnder))
      field: overlap.own.entry.path
      message: ${rival.id} is already the canary for ${overlap.own.path} on ${site}, and a path can have only one.
      fix: Delete ${rival.id}, or change its backend instead.
