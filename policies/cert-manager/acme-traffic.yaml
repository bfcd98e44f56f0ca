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
  imports: [acme, certificates, challenges, classes, ingress, neighbours, services]
  rules:
    - name: application-exposed
      action: warn
      mirroredBy: [acme-traffic/backend-exposed, acme-traffic/certified-backend-exposed]
      kinds: [Service]
      let:
        service: services.summary(object)
        bypassed: challenges.bypassedBy(service)
        user: bypassed.value()
      when: services.offersPort80(service) && bypassed.hasValue()
      field: 'service.externalIPs ? object.spec.externalIPs : object.spec.type'
      message: >-
        This Service opens port 80 straight to the pods behind Ingress ${user.id}. If the host's traffic comes in
        here, the controller never sees it, and cert-manager's HTTP-01 challenge cannot be answered.
      fix: Make this a plain ClusterIP Service, and send ports 80 and 443 to the Service of the ingress controller.

    - name: backend-exposed
      action: warn
      kinds: [Ingress]
      let:
        bypass: challenges.doorFor(classes.ownRoute(object), ingress.services(object), 1)
        door: bypass.value()
        solvers: >-
          certificates.areAskedFor(object) ? acme.ingressSolvers(object)
          : challenges.httpSolversOfSecrets(request.namespace, ingress.tlsEntries(object))
      when: challenges.mayBeBypassed(request.namespace) && solvers.size() > 0 && bypass.hasValue()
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
        users: cluster.seen('neighbours.byTlsSecret', request.namespace + '/' + object.?spec.secretName.orValue(''))
        bypassed: >-
          atMost(users, challenges.maxIngresses, 'Ingresses with this Secret')
            .findFirst(n, challenges.doorFor(n.route, n.backends, size(users)).hasValue())
        user: bypassed.value()
        door: challenges.doorFor(user.route, user.backends, size(users)).value()
      when: challenges.mayBeBypassed(request.namespace) && acme.ingressSolvers(object).size() > 0 && bypassed.hasValue()
      field: object.spec.issuerRef
      message: >-
        Service ${door.name} opens port 80 straight to the pods behind Ingress ${user.id}. If the host's traffic
        comes in there, the controller never sees it, and cert-manager's HTTP-01 challenge cannot be answered.
      fix: >-
        Make ${door.name} a plain ClusterIP Service, and send ports 80 and 443 to the Service of the ingress controller.
