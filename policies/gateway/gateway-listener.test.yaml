apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: { name: public, namespace: infra }
  spec:
    gatewayClassName: edge
    listeners:
      - { name: http, protocol: HTTP, port: 80 }
      - {
          name: https,
          protocol: HTTPS,
          port: 443,
          hostname: wiki.docs.io,
          tls: { certificateRefs: [{ name: docs-tls }] },
        }
cases:
  - name: HTTP and HTTPS
    expect: []
  - name: a protocol in lower case
    set: { 'spec.listeners[0].protocol': http }
    expect: [{ rule: unknown-protocol, value: HTTP }]
  - name: gRPC is no protocol
    set: { 'spec.listeners[0].protocol': GRPC }
    expect: [{ rule: unknown-protocol, fix: go over HTTP }]
  - name: the waypoint of Istio
    set: { 'spec.listeners[0].protocol': HBONE }
    expect: []
  - name: HTTP and HTTPS on one port
    set: { 'spec.listeners[0].port': 443 }
    expect: [{ rule: conflict, field: 'spec.listeners[1].port' }]
  - name: UDP beside HTTPS
    set: { 'spec.listeners[0]': { name: quic, protocol: UDP, port: 443 } }
    expect: []
  - name: TLS beside HTTPS, for another host
    set:
      { 'spec.listeners[0]': { name: db, protocol: TLS, port: 443, hostname: db.docs.io, tls: { mode: Passthrough } } }
    expect: []
  - name: and for the same
    set:
      {
        'spec.listeners[0]': { name: db, protocol: TLS, port: 443, hostname: wiki.docs.io, tls: { mode: Passthrough } },
      }
    expect: [{ rule: conflict, message: port and hostname }]
  - name: a kind that the protocol cannot carry
    set:
      {
        'spec.listeners[1].allowedRoutes.kinds':
          [{ kind: HTTPRoute }, { kind: TLSRoute }, { group: example.com, kind: Own }],
      }
    expect: [{ rule: wrong-route-kind, field: 'spec.listeners[1].allowedRoutes.kinds[1].kind' }]
  - name: Selector without one
    set: { 'spec.listeners[0].allowedRoutes.namespaces.from': Selector }
    expect: [no-selector]
  - name: HTTPS without tls
    set: { 'spec.listeners[1].tls': null }
    expect: [no-certificate]
  - name: where the cloud brings the certificate
    set: { 'spec.listeners[1].tls': null, spec.gatewayClassName: gke-l7-global-external-managed }
    expect: []
