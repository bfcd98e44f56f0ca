apiVersion: portcullis/v1
kind: Policy
metadata:
  name: backend-not-http
spec:
  summary: An Ingress carries only HTTP, so a database, a broker or SSH cannot be reached through one.
  description: >-
    A port is told by its appProtocol, else by its name or well-known number. Quiet where the Ingress passes TLS
    through or asks for TCP, and where the controller's Service forwards that port, since the Ingress may then only
    bring a DNS record or a certificate.
  symptom: >-
    Clients of the protocol are refused or time out, or get "HTTP/1.1 400 Bad Request"; browsers get 502 Bad Gateway
  kinds: [Ingress]
  imports: [backends, entrances, meta, protocols, redirects, serving]
  for:
    backend: backends.resolved(object)
  let:
    # A Service that is not in sight is known by the number alone.
    port: >-
      backend.ports[?0].orValue({?'port': backend.written.?port.number, ?'name': backend.written.?port.name})
    protocol: protocols.rawProtocolOf(port)
    asksForTcp: >-
      meta.annotations(object).exists(key, written,
        key.matches('passthrough|tcp') || (key.endsWith('/backend-protocol') && written.matches('(?i)tcp|ssh|rdp')))
    # The port that clients would use.
    outer: "string(port.?port.orValue(80)) in ['80', '443'] ? 'PORT' : string(port.port)"
    isForwarded: >-
      serving.controllersOf(object)
        .exists(c, entrances.of(c).exists(service, service.ports.exists(p, string(p.port) == outer)))
  rules:
    - name: raw-protocol
      action: warn
      when: protocol != '' && !asksForTcp && !redirects.answersByItself(object) && !isForwarded
      field: backend.written.port
      message: Port ${backend.port} of Service ${backend.name} looks like ${protocol}, and an Ingress carries only HTTP.
      fix: >-
        Use a Service of type LoadBalancer or NodePort, or add to the ConfigMap of ingress-nginx's
        --tcp-services-configmap: "${outer}: ${request.namespace}/${backend.name}:${backend.port}". If the port does
        speak HTTP, give it "appProtocol: http".
