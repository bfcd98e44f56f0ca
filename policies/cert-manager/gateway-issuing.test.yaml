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
  - name: a listener with a hostname
    expect: []
  - name: cert-manager is not told to read Gateways
    setState:
      {
        Deployment/cert-manager:
          { 'spec.template.spec.containers[0].args': [--feature-gates=ExperimentalGatewayAPISupport=true] },
      }
    expect: [{ rule: not-enabled, fix: --enable-gateway-api }]
  - name: before 1.15 the gate was enough
    setState:
      Deployment/cert-manager:
        spec.template.spec.containers[0].args: [--feature-gates=ExperimentalGatewayAPISupport=true]
        spec.template.spec.containers[0].image: quay.io/jetstack/cert-manager-controller:v1.14.5
    expect: []
  - name: a configuration file may tell it
    setState:
      {
        Deployment/cert-manager:
          { 'spec.template.spec.containers[0].args': [--config=/var/cert-manager/config/config.yaml] },
      }
    expect: []
  - name: only plain HTTP
    set: { spec.listeners: [{ name: http, protocol: HTTP, port: 80 }] }
    expect: [no-tls-listener]
  - name: no hostname
    set: { 'spec.listeners[1].hostname': null }
    expect: [{ rule: skipped-listener, field: 'spec.listeners[1].hostname' }]
  - name: a Secret of another namespace
    set: { 'spec.listeners[1].tls.certificateRefs[0].namespace': docs }
    expect: [{ rule: skipped-listener, message: another namespace }]
  - name: beside an issued listener, one that brings its own Secret
    set:
      spec.listeners[0]: { name: rest, protocol: HTTPS, port: 443, tls: { certificateRefs: [{ name: docs-tls }] } }
      spec.listeners[1].tls.certificateRefs[0].name: wiki-tls
    expect: []
  - name: a listener that it is told to ignore
    set: { 'spec.listeners[1].hostname': null, 'metadata.annotations["cert-manager.io/ignore-tls-listeners"]': https }
    expect: []
  - name: tls-acme
    set: { metadata.annotations: { kubernetes.io/tls-acme: 'true' } }
    expect: [tls-acme]
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [../gateway/gateway.state.yaml, gateways.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: { name: wiki, namespace: docs, annotations: { cert-manager.io/cluster-issuer: acme } }
  spec:
    parentRef: { name: public, namespace: infra }
    listeners:
      [
        {
          name: wiki,
          protocol: HTTPS,
          port: 443,
          hostname: wiki.docs.io,
          tls: { certificateRefs: [{ name: wiki-tls }] },
        },
      ]
cases:
  - name: ListenerSets have a switch of their own
    expect: [{ rule: not-enabled, fix: --enable-gateway-api-listenerset }]
  - name: which is on
    setState:
      Deployment/cert-manager:
        spec.template.spec.containers[0].args:
          [--enable-gateway-api, --enable-gateway-api-listenerset, --feature-gates=ListenerSets=true]
        spec.template.spec.containers[0].image: quay.io/jetstack/cert-manager-controller:v1.20.0
    expect: []
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [../gateway/gateway.state.yaml, gateways.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: wiki, namespace: docs, annotations: { cert-manager.io/cluster-issuer: acme } }
  spec:
    parentRefs: [{ name: public, namespace: infra }]
    hostnames: [wiki.docs.io]
    rules: [{ backendRefs: [{ name: wiki, port: 80 }] }]
cases:
  - name: the annotation on a route
    expect: [on-route]
  - name: a route without it
    set: { metadata.annotations: null }
    expect: []
