apiVersion: portcullis/v1
kind: Policy
metadata:
  name: gateway-listener
spec:
  summary: A listener needs a protocol that exists, a port and hostname of its own, and routes that it can take.
  kinds: [Gateway, ListenerSet, XListenerSet]
  imports: [gateways, meta]
  params:
    # Protocols that implementations have added without a domain in front.
    otherProtocols: [HBONE, DTLS]
    # Words in the controllerName of implementations that find certificates by themselves.
    controllersWithCertificates: [gke, aws, amazon, alibaba, cloudflare, ngrok, tailscale]
  for:
    listener: gateways.listeners(object)
  let:
    protocol: listener.?protocol.orValue('')
    carried: routeKindsOf(protocol)
  rules:
    - name: unknown-protocol
      action: warn
      let:
        mended: "['HTTP', 'HTTPS', 'TLS', 'TCP', 'UDP'].findFirst(one, one == protocol.upperAscii())"
        advice: >-
          mended.optMap(one, 'Write "protocol: ' + one + '".')
            .orValue('Write HTTP, HTTPS, TLS, TCP or UDP. gRPC and WebSockets go over HTTP or HTTPS.')
      when: carried.size() == 0 && protocol != '' && !protocol.contains('/') && !(protocol in params.otherProtocols)
      field: listener.protocol
      value: ${mended}
      message: Gateway API has no protocol ${protocol}.
      symptom: The port stays closed; the listener's status says UnsupportedProtocol
      fix: ${advice}

    - name: conflict
      action: warn
      kinds: [Gateway]
      let:
        conflict: listenerConflict(listener, gateways.listeners(object).filter(other, other.name < listener.name))
        rival: conflict.value().listener
        shared: "conflict.value().cause == 'hostname' ? 'port and hostname' : 'port'"
      when: conflict.hasValue()
      field: listener.port
      message: >-
        Listener ${rival.name} has this ${shared} for ${rival.protocol}, and a proxy cannot tell it from this one's
        ${protocol}.
      symptom: Both listeners may stay closed; their status says Conflicted with ProtocolConflict or HostnameConflict
      fix: Give one of them another port.

    - name: wrong-route-kind
      action: warn
      for:
        allowed: listener.?allowedRoutes.kinds.orValue([])
      let:
        kinds: carried.join(' and ')
      when: >-
        carried.size() > 0 && allowed.?group.orValue(gateways.apiGroup) == gateways.apiGroup
        && !(allowed.kind in carried)
      field: allowed.kind
      message: A listener for ${protocol} carries only ${kinds}, not ${allowed.kind}.
      symptom: 404; the listener's status says ResolvedRefs=False with InvalidRouteKinds
      fix: Remove it from allowedRoutes.kinds, or use a listener of another protocol.

    - name: no-selector
      action: warn
      let:
        namespaces: listener.?allowedRoutes.namespaces.orValue({})
      when: namespaces.?from.orValue('') == 'Selector' && !has(namespaces.selector)
      field: listener.allowedRoutes.namespaces.selector
      message: This says Selector and has no selector, so it admits no route.
      symptom: 404; each route's status says Accepted=False with NotAllowedByListeners
      fix: 'Add "selector: {matchLabels: {KEY: VALUE}}" for the labels of the namespaces, or write "from: All".'

    - name: no-certificate
      action: warn
      let:
        controller: gateways.controllerOf(object) + ' ' + dyn(object).spec.?gatewayClassName.orValue('')
        findsItsOwn: >-
          'networking.gke.io/certmap' in meta.annotations(object)
          || params.controllersWithCertificates.exists(word, controller.contains(word))
      when: protocol == 'HTTPS' && !has(listener.tls) && !findsItsOwn
      field: listener.tls
      message: This HTTPS listener has no tls block, and so no certificate.
      symptom: HTTPS does not answer; the listener's status says InvalidTLSConfiguration or InvalidCertificateRef
      fix: 'Add "tls: {certificateRefs: [{name: SECRET}]}".'
