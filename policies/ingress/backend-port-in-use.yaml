apiVersion: portcullis/v1
kind: Policy
metadata:
  name: backend-port-in-use
spec:
  summary: A Service must keep the ports that Ingresses send requests to.
  symptom: 503 Service Temporarily Unavailable, although the Service has endpoints
  kinds: [Service]
  imports: [caps, meta, neighbours, other-controllers, services]
  let:
    users: cluster.seen('neighbours.byService', request.namespace + '/' + meta.name(object))
    stranded: >-
      caps.firstFew(users)
        .map(n, n.backends.filter(backend, backend.name == meta.name(object))
            .map(backend, {'ingress': n.id, 'port': backend.port})
            .filter(use,
              otherControllers.portsRoutedTo(services.summary(object), use.port, n.route).size() == 0)).flatten()
  rules:
    - name: missing-port
      action: warn
      let:
        first: stranded[0]
        ports: services.portsTitle(services.summary(object))
      when: users.size() > 0 && services.summary(object).type != 'ExternalName' && stranded.size() > 0
      field: object.spec.ports
      message: Ingress ${first.ingress} sends requests to port ${first.port} of this Service, whose ports are ${ports}.
      fix: Give the Service port ${first.port}, or change the backend port in the Ingress.
