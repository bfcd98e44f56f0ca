apiVersion: portcullis/v1
kind: Policy
metadata:
  name: acme-traffic
spec:
  summary: Port 80 of a name must lead to the ingress controller, or an HTTP-01 challenge never reaches the solver.
  description: >-
    On bare metal, a router is often pointed at a NodePort of the application itself. The site then works, but bypasses
    the controller. Where the router points cannot be seen, so this looks for a Service that seems made for it.
  symptom: >-
    The Challenge stays pending: "propagation check failed" with "wrong status code '404', expected '200'", and the
    controller logs no request
  imports: [acme, caps, certificates, challenges, classes, ingress, meta, neighbours, services]
  let:
    doors: caps.firstFew(cluster.seen('services.port80ByNamespace', request.namespace))
  rules:
    - name: application-exposed
      action: warn
      kinds: [Service]
      let:
        candidates: >-
          caps.firstFew(cluster.seen('neighbours.byService', request.namespace + '/' + meta.name(object)))
          + caps.firstFew(cluster.seen('neighbours.issuedByNamespace', request.namespace))
          + caps.firstFew(cluster.seen('certificates.writtenByNamespace', request.namespace))
              .map(c, [?cluster.seen('neighbours.byTlsSecret', request.namespace + '/' + c.secret).first()]).flatten()
        bypassed: >-
          candidates.filter(n, n.tls.size() > 0 && challenges.bypassesIngress(services.summary(object), n)
            && challenges.httpSolversOf(n).size() > 0)
        user: bypassed[0]
      when: services.offersPort80(services.summary(object)) && bypassed.size() > 0
      field: 'services.summary(object).externalIPs ? object.spec.externalIPs : object.spec.type'
      message: >-
        This Service opens port 80 straight to the pods behind Ingress ${user.id}. If the host's traffic comes in
        here, the controller never sees it, and cert-manager's HTTP-01 challenge cannot be answered.
      fix: Make this a plain ClusterIP Service, and send ports 80 and 443 to the Service of the ingress controller.
    - name: backend-exposed
      action: warn
      kinds: [Ingress]
      let:
        bypasses: >-
          doors.filter(service, challenges.bypassesController(service, classes.ownRoute(object),
            ingress.distinctServices(object).map(b, b.?name.orValue(''))))
        door: bypasses[0]
        solvers: >-
          certificates.areAskedFor(object) ? acme.ingressSolvers(object)
          : challenges.httpSolversOfSecrets(request.namespace, ingress.tlsEntries(object))
      when: doors.size() > 0 && solvers.size() > 0 && bypasses.size() > 0
      field: >-
        certificates.areAskedFor(object) ? object.metadata.annotations[certificates.requestKey(object)]
        : object.spec.tls
      message: >-
        Service ${door.name} opens port 80 straight to the pods behind this Ingress. If the host's traffic comes in
        there, the controller never sees it, and cert-manager's HTTP-01 challenge cannot be answered.
      fix: >-
        Make ${door.name} a plain ClusterIP Service, and send ports 80 and 443 to the Service of the ingress controller.
    - name: certified-backend-exposed
      action: warn
      kinds: [Certificate]
      let:
        users: >-
          caps.firstFew(cluster.seen('neighbours.byTlsSecret',
            request.namespace + '/' + object.?spec.secretName.orValue('')))
        user: users.filter(n, doors.exists(service, challenges.bypassesIngress(service, n)))[0]
        door: doors.filter(service, challenges.bypassesIngress(service, user))[0]
      when: >-
        acme.ingressSolvers(object).size() > 0
        && users.exists(n, doors.exists(service, challenges.bypassesIngress(service, n)))
      field: object.spec.issuerRef
      message: >-
        Service ${door.name} opens port 80 straight to the pods behind Ingress ${user.id}. If the host's traffic
        comes in there, the controller never sees it, and cert-manager's HTTP-01 challenge cannot be answered.
      fix: >-
        Make ${door.name} a plain ClusterIP Service, and send ports 80 and 443 to the Service of the ingress controller.
