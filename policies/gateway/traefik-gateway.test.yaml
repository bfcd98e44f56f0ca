apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml, traefik.state.yaml]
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
  - name: the ports of its Service
    expect: [{ rule: no-entry-point, value: 8000 }, { rule: no-entry-point, value: 8443 }]
  - name: the ports of its pods
    set: { 'spec.listeners[0].port': 8000, 'spec.listeners[1].port': 8443 }
    expect: []
  - name: its options are in a file
    setState: { Deployment/traefik: { 'spec.template.spec.containers[0].args': [--configFile=/etc/traefik.yaml] } }
    expect: []
  - name: another implementation's Gateway
    setState: { GatewayClass/edge: { spec.controllerName: example.com/edge } }
    expect: []
  - name: only the provider for Ingresses is on
    setState: { Deployment/traefik: { 'spec.template.spec.containers[0].args': [--providers.kubernetesingress] } }
    expect: [provider-off]
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml, traefik.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: ListenerSet
  metadata: { name: wiki, namespace: docs }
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
  - name: a ListenerSet
    expect: [listener-set]
  - name: a later release may read it
    setState: { Deployment/traefik: { 'spec.template.spec.containers[0].image': 'traefik:v3.9.0' } }
    expect: []
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml, traefik.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: wiki, namespace: docs }
  spec:
    parentRefs: [{ name: public, namespace: infra }]
    hostnames: [wiki.docs.io]
    rules: [{ backendRefs: [{ name: wiki, port: 80 }] }]
cases:
  - name: a plain route
    expect: []
  - name: a CORS filter
    set: { 'spec.rules[0].filters': [{ type: CORS, cors: { allowOrigins: ['*'] } }] }
    expect: [{ rule: unsupported-filter, fix: a Middleware with headers }]
  - name: an ExternalName
    setState: { Service/wiki: { spec.type: ExternalName, spec.externalName: wiki.example.org } }
    expect: [external-name]
