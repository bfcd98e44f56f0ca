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
  imports: [annotation-names, annotations, config, entrances, nginx, prefixes]
  rules:
    - name: behind-source-nat
      action: warn
      replaces: [source-ranges/service-hides-clients]
      kinds: [Ingress]
      let:
        controller: nginx.controller(object)
        nginxPrefix: annotations.prefix(object)
        written: >-
          annotations.names(object)
            .filter(name, name.endsWith('-source-range') && name in annotationNames.knownAnnotations)
        lists: >-
          written.filter(name,
            prefixes.restrictsSources(object, nginxPrefix + name) && !(name in annotations.invalidNames(object)))
        list: lists[0]
        doors: entrances.of(controller)
        entrance: doors[0]
        losesAddress: >-
          config.dependsOnServiceForAddress(controller) && doors.size() > 0
          && !doors.exists(service, service.keepsClientAddress)
      when: lists.size() > 0 && nginx.isInSight(object) && !annotations.asksForPassthrough(object) && losesAddress
      field: object.metadata.annotations[nginxPrefix + list]
      message: >-
        ${list} will be compared with node addresses, not the clients': Service
        ${controller.namespace}/${entrance.name} has externalTrafficPolicy Cluster.
      fix: >-
        Run: kubectl -n ${controller.namespace} patch service ${entrance.name} -p
        '{"spec":{"externalTrafficPolicy":"Local"}}'. Behind a proxy, set use-proxy-protocol or use-forwarded-headers in
        the controller's ConfigMap instead.
