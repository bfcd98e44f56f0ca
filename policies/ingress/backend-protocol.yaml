apiVersion: portcullis/v1
kind: Policy
metadata:
  name: backend-protocol
spec:
  summary: ingress-nginx speaks plain HTTP to a backend unless backend-protocol says otherwise.
  kinds: [Ingress]
  imports: [annotations, backends, nginx, protocols, redirects]
  let:
    targets: backends.resolved(object)
    key: annotations.prefix(object) + 'backend-protocol'
    annotation: object.metadata.annotations[key]
    # An ExternalName Service need not declare its port.
    secure: >-
      targets.filter(backend, backend.ports.size() > 0 ? protocols.expectsTls(backend.ports[0])
        : backend.port.endsWith('443') && backend.services.exists(service, service.type == 'ExternalName'))
    plain: >-
      targets.filter(backend, backend.ports.exists(port, protocols.speaksPlainHttp(port, backend.services[0])))
    isProtocolSet: "'backend-protocol' in annotations.intendedNames(object)"
  when: nginx.serves(object) && !annotations.asksForPassthrough(object)
  rules:
    - name: https-backend
      action: warn
      let:
        backend: secure[0]
        separately: >-
          secure.size() < targets.size() ? ', in an Ingress of its own for this backend' : ''
      when: >-
        secure.size() > 0 && !annotations.isCanary(object) && !redirects.answersByItself(object)
        && !isProtocolSet && !('ssl-passthrough' in annotations.intendedNames(object))
      field: annotation
      message: Port ${backend.port} of Service ${backend.name} looks like HTTPS, but nginx will speak plain HTTP to it.
      symptom: >-
        400 "The plain HTTP request was sent to HTTPS port" or "Client sent an HTTP request to an HTTPS server", 502, or
        ERR_TOO_MANY_REDIRECTS
      fix: >-
        Add the annotation "${key}: HTTPS"${separately}. If the port does speak HTTP, set it to HTTP.
    - name: grpc-backend
      action: warn
      let:
        grpc: targets.filter(b, b.ports.exists(port, port.?appProtocol.or(port.?name).orValue('') == 'grpc'))
        backend: grpc[0]
      when: grpc.size() > 0 && secure.size() == 0 && !annotations.isCanary(object) && !isProtocolSet
      field: annotation
      message: Port ${backend.port} of Service ${backend.name} is for gRPC, but nginx will speak HTTP/1.1 to it.
      symptom: 502 Bad Gateway; the controller logs "upstream sent no valid HTTP/1.0 header"
      fix: 'Add the annotation "${key}: GRPC". If the port also speaks HTTP/1.1, set it to HTTP.'
    - name: http-backend
      action: warn
      let:
        backend: plain[0]
        written: annotations.value(object, 'backend-protocol')
        securePort: backend.services[0].ports.findFirst(port, protocols.expectsTls(port))
        advice: >-
          securePort.optMap(port, 'Use port ' + string(port.port) + ' of the Service, or remove the annotation')
            .orValue('Remove the annotation; HTTPS for clients comes from spec.tls')
      when: >-
        'backend-protocol' in annotations.names(object) && written.trim().upperAscii() in ['HTTPS', 'GRPCS']
        && plain.size() > 0 && !redirects.answersByItself(object)
      field: annotation
      message: >-
        Port ${backend.port} of Service ${backend.name} looks like plain HTTP, but with backend-protocol ${written}
        nginx will speak TLS to it.
      symptom: 502 Bad Gateway; the controller logs "SSL_do_handshake() failed" with "wrong version number"
      fix: '${advice}. If the port does speak TLS, give it "appProtocol: https".'
