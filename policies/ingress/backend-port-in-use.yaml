apiVersion: portcullis/v1
kind: Policy
metadata:
  name: backend-port-in-use
spec:
  summary: A Service must keep the ports that Ingresses send requests to.
  symptom: 503 Service Temporarily Unavailable, although the Service has endpoints
  kinds: [Service]
  imports: [backends, meta, neighbours, services]
  let:
    service: services.summary(object)
    users: cluster.seen('neighbours.byService', request.namespace + '/' + meta.name(object))
  when: users.size() > 0 && service.type != 'ExternalName'
  rules:
    - name: missing-port
      action: warn
      let:
        # Each costs about 100 steps.
        stranded: >-
          atMost(users, 5000, 'Ingresses that use the Service').findFirst(n, backends.missingPorts(n, service) != [])
        user: stranded.value()
        port: backends.missingPorts(user, service)[0]
        ports: services.portsTitle(service)
      when: stranded.hasValue()
      field: object.spec.ports
      message: Ingress ${user.id} sends requests to port ${port} of this Service, whose ports are ${ports}.
      fix: Give the Service port ${port}, or change the backend port in the Ingress.
