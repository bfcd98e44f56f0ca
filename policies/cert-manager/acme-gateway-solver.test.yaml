apiVersion: portcullis/v1
kind: Test
stateFiles: [../gateway/gateway.state.yaml, gateways.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: Gateway
  metadata: { name: public, namespace: infra, annotations: { cert-manager.io/cluster-issuer: acme } }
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
  - name: the Gateway's own HTTP listener takes the route
    expect: []
  - name: the issuer solves by Ingress
    setState:
      &ingress { ClusterIssuer/acme: { spec.acme.solvers: [{ http01: { ingress: { ingressClassName: nginx } } }] } }
    expect: [{ rule: ingress-solver, fix: 'parentRefs: [{kind: Gateway, name: public, namespace: infra}]' }]
  - name: while an Ingress still has the name
    setState: *ingress
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: wiki, namespace: docs }
        spec: { ingressClassName: nginx, rules: [{ host: wiki.docs.io }] }
    expect: []
  - name: one Traefik serves both
    setState:
      ClusterIssuer/acme: { spec.acme.solvers: [{ http01: { ingress: { ingressClassName: traefik } } }] }
      GatewayClass/edge: { spec.controllerName: traefik.io/gateway-controller }
    expect: []
  - name: the issuer solves by DNS
    set: { 'spec.listeners[0].protocol': TCP }
    setState: { ClusterIssuer/acme: { spec.acme.solvers: [{ dns01: {} }] } }
    expect: []
  - name: no HTTP listener
    set: { 'spec.listeners[0].protocol': TCP }
    expect: [{ rule: no-listener, message: Gateway infra/public has no HTTP listener }]
  - name: none for that name
    set: { 'spec.listeners[0].hostname': www.docs.io }
    expect: [{ rule: no-listener, message: no HTTP listener for that name }]
  - name: the solver names another Gateway
    set: { metadata.name: private }
    setState: { Gateway/public: null }
    expect: [{ rule: no-listener, message: there is no Gateway infra/public }]
  - name: from 1.20 the Gateway itself is a parent too
    set: { metadata.name: private }
    setState:
      Gateway/public: null
      Deployment/cert-manager:
        { 'spec.template.spec.containers[0].image': 'quay.io/jetstack/cert-manager-controller:v1.20.0' }
    expect: []
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [../gateway/gateway.state.yaml, gateways.state.yaml]
object:
  apiVersion: cert-manager.io/v1
  kind: Certificate
  metadata: { name: wiki, namespace: docs }
  spec: { secretName: wiki-tls, dnsNames: [wiki.docs.io], issuerRef: { kind: ClusterIssuer, name: acme } }
cases:
  - name: the listener admits every namespace
    expect: []
  - name: it admits only its own
    setState: { Gateway/public: { 'spec.listeners[0].allowedRoutes': null } }
    expect: [{ rule: no-listener, message: does not admit namespace docs }]
  - name: the parentRef has no namespace
    setState: { ClusterIssuer/acme: { 'spec.acme.solvers[0].http01.gatewayHTTPRoute.parentRefs': [{ name: public }] } }
    expect: [{ rule: no-listener, message: 'no Gateway docs/public, which is what a parentRef without a namespace' }]
  - name: cert-manager is not told to use Gateway API
    setState: { Deployment/cert-manager: { 'spec.template.spec.containers[0].args': [] } }
    expect: [not-enabled]
  - name: an Ingress solver for a Secret that no Gateway uses
    setState: &ingress { ClusterIssuer/acme: { spec.acme.solvers: [{ http01: { ingress: { class: nginx } } }] } }
    expect: []
  - name: for one that a Gateway does
    set: { metadata.namespace: infra, spec.secretName: docs-tls }
    setState: *ingress
    expect: [ingress-solver]
