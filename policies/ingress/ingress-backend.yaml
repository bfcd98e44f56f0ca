apiVersion: portcullis/v1
kind: Policy
metadata:
  name: ingress-backend
spec:
  summary: The backend of an Ingress must be a Service of its namespace, at a port that the Service has.
  symptom: >-
    503 Service Temporarily Unavailable; the controller logs "Error obtaining Endpoints for Service" with "no object
    matching key"
  kinds: [Ingress]
  imports: [backends, nginx, redirects, services, wording]
  for:
    backend: backends.resolved(object)
  let:
    nginxTitle: nginx.title(object)
    service: backend.services[0]
  rules:
    - name: missing-service
      action: warn
      let:
        hint: services.hint(request.namespace, backend.name)
        home: services.home(backend.name, request.namespace)
        meant: wording.likeliestName(backend.name, cluster.seen('services.byNamespace', request.namespace))
        hasNumber: backend.written.?port.number.hasValue()
        kubectl: "'kubectl -n ' + request.namespace"
        fullName: backend.name + '.' + home.value() + '.svc.cluster.local'
        alias: kubectl + ' create service externalname ' + backend.name + ' --external-name ' + fullName
        expose: >-
          kubectl + ' expose deployment DEPLOYMENT --name ' + backend.name
          + (hasNumber ? ' --port ' + backend.port : '')
        advice: >-
          home.hasValue() ? 'Move the Ingress to namespace ' + home.value() + (hasNumber ? ', or run: ' + alias : '.')
          : meant.hasValue() ? 'Write "name: ' + meant.value() + '".'
          : 'Correct the name, or run: ' + expose
      when: >-
        backend.services.size() == 0 && !redirects.answersByItself(object)
        && cluster.find('services.byId', request.namespace + '/' + backend.name, request.namespace).size() == 0
      field: backend.written.name
      message: There is no Service ${backend.name} in namespace ${request.namespace}.${hint}
      fix: ${advice}
    - name: missing-port
      action: warn
      replaces: [backend-port-in-use/missing-port]
      let:
        byName: backend.written.?port.name.hasValue()
        usable: service.ports.filter(p, p.?protocol.orValue('TCP') == 'TCP')
        viaNodePort: usable.filter(p, string(p.?nodePort.orValue(0)) == backend.port)
        viaTargetPort: services.portsNamed(service, backend.port)
        meant: 'viaTargetPort.size() > 0 ? viaTargetPort : viaNodePort.size() > 0 ? viaNodePort : usable'
        number: '!byName && meant.size() == 1 ? meant[0].?port : optional.none()'
        example: >-
          '"port: {number: ' + string(meant[0].?port.orValue(80)) + '}"'
        advice: >-
          meant.size() == 0 ? 'Give the Service a TCP port; an Ingress carries only HTTP'
          : 'Use a port of the Service, as in ' + example + ', or add this one to it'
        ports: services.portsTitle(service)
        targetPortHint: "' is its targetPort, which ingress-nginx would accept but this controller does not.'"
        nodePortHint: "' is its nodePort, which is only for clients outside.'"
        hint: >-
          viaTargetPort.size() > 0 ? ' ' + backend.port + targetPortHint
          : byName ? didYouMean(backend.port, usable.map(p, p.?name.orValue('')))
          : viaNodePort.size() > 0 ? ' ' + backend.port + nodePortHint
          : ''
      when: >-
        backend.ports.size() == 0 && backend.services.size() > 0 && service.type != 'ExternalName'
        && !redirects.answersByItself(object)
      field: 'byName ? backend.written.port.name : backend.written.port.number'
      value: ${number}
      message: 'Service ${backend.name} has no TCP port ${backend.port}. Its ports: ${ports}.${hint}'
      symptom: 503 Service Temporarily Unavailable, although the Service has endpoints
      fix: ${advice}.
    - name: external-name-disabled
      action: warn
      when: >-
        nginx.isInSight(object) && nginx.controller(object).flags['disable-svc-external-name']
        && backend.services.exists(s, s.type == 'ExternalName')
      field: backend.written.name
      message: Service ${backend.name} is of type ExternalName, and ${nginxTitle} runs with --disable-svc-external-name.
      symptom: 503; the controller logs "of type ExternalName not allowed due to Ingress configuration"
      fix: Use a Service with endpoints, or start the controller without that flag.
