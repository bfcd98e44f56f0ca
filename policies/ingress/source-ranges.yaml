apiVersion: portcullis/v1
kind: Policy
metadata:
  name: source-ranges
spec:
  summary: >-
    An allow-list or deny-list needs the client's address, which externalTrafficPolicy Cluster replaces with a node's.
  description: >-
    The address survives on the host network, through host ports, with externalTrafficPolicy Local, and where a proxy in
    front passes it on by the PROXY protocol or in X-Forwarded-For.
  symptom: >-
    403 Forbidden for listed clients too, or for nobody; the controller logs "access forbidden by rule" with the address
    of a node
  # prettier-ignore
  imports:
    [annotation-names, annotations, caps, config, controllers, entrances, neighbours, nginx, prefixes, services,
     serving]
  rules:
    - name: behind-source-nat
      action: warn
      kinds: [Ingress]
      let:
        lists: >-
          annotations.names(object)
            .filter(name, name.endsWith('-source-range') && name in annotationNames.knownAnnotations
              && prefixes.restrictsSources(object, annotations.prefix(object) + name)
              && !(name in annotations.invalidNames(object)))
        doors: entrances.of(nginx.controller(object))
        list: lists[0]
        entrance: doors[0]
      when: >-
        lists.size() > 0 && nginx.isInSight(object) && !annotations.asksForPassthrough(object)
        && config.dependsOnServiceForAddress(nginx.controller(object)) && doors.size() > 0
        && !doors.exists(service, service.keepsClientAddress)
      field: object.metadata.annotations[annotations.prefix(object) + lists[0]]
      message: >-
        ${list} will be compared with node addresses, not the clients': Service
        ${nginx.controller(object).namespace}/${entrance.name} has externalTrafficPolicy Cluster.
      fix: >-
        Run: kubectl -n ${nginx.controller(object).namespace} patch service ${entrance.name} -p
        '{"spec":{"externalTrafficPolicy":"Local"}}'. Behind a proxy, set use-proxy-protocol or use-forwarded-headers in
        the controller's ConfigMap instead.
    - name: service-hides-clients
      action: warn
      kinds: [Service]
      let:
        blinded: >-
          controllers.inSight.filter(c, entrances.exposes(services.summary(object), c)
            && config.dependsOnServiceForAddress(c) && !entrances.of(c).exists(service, service.keepsClientAddress))
        affected: >-
          caps.firstFew(cluster.seen('neighbours.sourceFiltered'))
            .filter(n, blinded.exists(c, serving.takesClass(c, n.route)))
        ingress: affected[0]
      when: >-
        services.isExposed(services.summary(object)) && !services.summary(object).keepsClientAddress
        && blinded.size() > 0 && affected.size() > 0
      field: object.spec.externalTrafficPolicy
      message: >-
        With externalTrafficPolicy Cluster the controller sees node addresses, not the clients', and Ingress
        ${ingress.id} filters by address.
      fix: 'Set "externalTrafficPolicy: Local", and send traffic only to nodes that run the controller.'
