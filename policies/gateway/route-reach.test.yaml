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
  - name: on both listeners
    expect: []
  - name: without a parent
    set: { spec.parentRefs: null }
    expect: [no-parent]
  - name: for the default Gateways
    set: { spec.parentRefs: null, spec.useDefaultGateways: All }
    expect: []
  - name: a Service without its group
    set: { spec.parentRefs: [{ kind: Service, name: wiki }] }
    expect: [{ rule: not-a-parent, fix: 'add group: ""' }]
  - name: a Service with it
    set: { spec.parentRefs: [{ kind: Service, group: '', name: wiki }] }
    expect: []
  - name: a Gateway in the core group
    set: { 'spec.parentRefs[0].group': '' }
    expect: [not-a-parent]
  - name: one of two hostnames has no listener
    set: { spec.hostnames: [wiki.docs.io, wiki.example.org], 'spec.parentRefs[0].sectionName': https }
    expect: [{ rule: hostname-left-out, message: is for wiki.example.org }]
  - name: plain HTTP beside a wildcard listener
    set: { 'spec.parentRefs[0].sectionName': http }
    expect: []
  - name: plain HTTP beside the host's own HTTPS listener
    set: { 'spec.parentRefs[0].sectionName': http }
    setState: &own { Gateway/public: { 'spec.listeners[1].hostname': wiki.docs.io } }
    expect: [{ rule: http-only, fix: 'sectionName: https' }]
  - name: which another route is on
    set: { 'spec.parentRefs[0].sectionName': http }
    setState: *own
    state:
      - apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata: { name: secure, namespace: docs }
        spec: { parentRefs: [{ name: public, namespace: infra, sectionName: https }] }
    expect: []
  - name: a redirect belongs there
    set:
      spec.parentRefs[0].sectionName: http
      spec.rules: [{ filters: [{ type: RequestRedirect, requestRedirect: { scheme: https } }] }]
    setState: *own
    expect: []
  - name: a mesh's parent that does not exist
    set: { spec.parentRefs: [{ kind: Service, group: '', name: wikki }] }
    expect: [missing-service]
  - name: the host has got a listener of its own
    set: { 'spec.parentRefs[0].sectionName': https }
    setState: &closer
      Gateway/public:
        'spec.listeners[0]':
          {
            name: wiki,
            protocol: HTTPS,
            port: 443,
            hostname: wiki.docs.io,
            allowedRoutes: { namespaces: { from: All } },
          }
    expect: [{ rule: closer-listener, fix: 'sectionName: wiki' }]
  - name: to which the route is attached too
    setState: *closer
    expect: []
  - name: or which is Traefik's
    set: { 'spec.parentRefs[0].sectionName': https }
    setState: { <<: *closer, GatewayClass/edge: { spec.controllerName: traefik.io/gateway-controller } }
    expect: []
