apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: wiki, namespace: docs }
  spec:
    parentRefs: [{ name: public, namespace: infra }]
    hostnames: [wiki.docs.io]
    rules: [{ backendRefs: [{ name: wiki, port: 80 }] }]
cases:
  - name: both listeners take it
    expect: []
  - name: the namespace of the parent is left out
    set: { 'spec.parentRefs[0].namespace': null }
    expect:
      [{ rule: missing-parent, field: 'spec.parentRefs[0].namespace', value: infra, message: no Gateway docs/public }]
  - name: no such Gateway anywhere
    set: { 'spec.parentRefs[0].name': private }
    expect: [{ rule: missing-parent, field: 'spec.parentRefs[0].name', fix: kubectl get -A gateways. }]
  - name: a parent that may be out of sight
    set: { 'spec.parentRefs[0].name': private }
    unknown: [Gateway]
    expect: []
    skipped: [missing-parent, no-such-port, kind-not-allowed, hostname-not-served, namespace-not-allowed]
  - name: the Service of a mesh
    set: { spec.parentRefs: [{ group: '', kind: Service, name: wiki }] }
    expect: []
  - name: a misspelt section
    set: { 'spec.parentRefs[0].sectionName': htps }
    expect: [{ rule: no-such-listener, message: 'for HTTPRoutes: http, https', fix: 'sectionName: https' }]
  - name: the section of a ListenerSet
    set: { 'spec.parentRefs[0].sectionName': team }
    state:
      - apiVersion: gateway.networking.k8s.io/v1
        kind: ListenerSet
        metadata: { name: docs, namespace: docs }
        spec: { parentRef: { name: public, namespace: infra }, listeners: [{ name: team, protocol: HTTP, port: 81 }] }
    expect: [{ rule: no-such-listener, fix: Name ListenerSet docs/docs }]
  - name: the port of the Service
    set: { 'spec.parentRefs[0].port': 8080 }
    expect: [{ rule: no-such-port, message: 'http has 80, https has 443' }]
  - name: a section and the port of another
    set: { 'spec.parentRefs[0].port': 80, 'spec.parentRefs[0].sectionName': https }
    expect: [{ rule: no-such-port, fix: 'port: 443' }]
  - name: a TLSRoute on an HTTPS listener
    set: { kind: TLSRoute }
    expect: [{ rule: kind-not-allowed, fix: whose protocol is TLS }]
  - name: a kind that the listener does not list
    set: { kind: GRPCRoute, 'spec.parentRefs[0].sectionName': http }
    setState: { Gateway/public: { 'spec.listeners[0].allowedRoutes.kinds': [{ kind: HTTPRoute }] } }
    expect: [{ rule: kind-not-allowed, fix: 'Add {kind: GRPCRoute}' }]
  - name: a wildcard covers any depth
    set: { spec.hostnames: [a.b.docs.io], 'spec.parentRefs[0].sectionName': https }
    expect: []
  - name: but not its own domain
    set: { spec.hostnames: [docs.io], 'spec.parentRefs[0].sectionName': https }
    expect: [{ rule: hostname-not-served, message: does not cover its own domain }]
  - name: one listener is enough
    set: { spec.hostnames: [docs.io] }
    expect: []
  - name: a listener admits only its own namespace by default
    set: { 'spec.parentRefs[0].sectionName': http }
    setState: { Gateway/public: { 'spec.listeners[0].allowedRoutes': null } }
    expect: [{ rule: namespace-not-allowed, fix: 'from: All' }]
  - name: a selector that fits
    set: { 'spec.parentRefs[0].sectionName': http }
    setState:
      Gateway/public:
        { 'spec.listeners[0].allowedRoutes.namespaces': { from: Selector, selector: { matchLabels: { team: docs } } } }
    expect: []
  - name: a selector that does not
    set: { 'spec.parentRefs[0].sectionName': http }
    setState: &exposed
      Gateway/public:
        {
          'spec.listeners[0].allowedRoutes.namespaces':
            { from: Selector, selector: { matchLabels: { public: 'yes' } } },
        }
    expect: [{ rule: namespace-not-allowed, fix: kubectl label namespace docs public=yes }]
  - name: a namespace that is not in sight may have the labels
    set: { 'spec.parentRefs[0].sectionName': http, metadata.namespace: new }
    setState: *exposed
    expect: []
  - name: a renamed HTTPS listener, beside one for HTTP
    set: { 'spec.parentRefs[0].sectionName': https }
    setState: { Gateway/public: { 'spec.listeners[1].name': websecure } }
    expect: [{ rule: no-such-listener, fix: whose protocol and hostname }]
---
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
state:
  - apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: { name: wiki, namespace: docs }
    spec:
      parentRefs: [{ name: public, namespace: infra }]
      hostnames: [wiki.docs.io]
      rules: [{ backendRefs: [{ name: wiki, port: 80 }] }]
cases:
  - name: a Gateway that stops admitting its routes
    oldObject:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: { name: public, namespace: infra }
      spec: { listeners: [{ name: http, protocol: HTTP, port: 80, allowedRoutes: { namespaces: { from: All } } }] }
    expect: []
    breaks: [{ rule: namespace-not-allowed, object: HTTPRoute/wiki }]
  - name: a Gateway that is deleted
    operation: DELETE
    expect: []
    breaks: [{ rule: missing-parent, object: HTTPRoute/wiki }]
