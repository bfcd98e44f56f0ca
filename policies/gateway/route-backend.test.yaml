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
  - name: the Service has the port
    expect: []
  - name: a misspelt Service is told of once
    set: { spec.rules: [{ backendRefs: [{ name: wikki, port: 80 }] }, { backendRefs: [{ name: wikki, port: 80 }] }] }
    expect: [{ rule: missing-service, field: 'spec.rules[0].backendRefs[0].name', fix: 'name: wiki' }]
  - name: a Service of another namespace
    set: { metadata.namespace: infra }
    expect: [{ rule: missing-service, fix: 'namespace: docs' }]
  - name: a backend that gets no requests
    set: { 'spec.rules[0].backendRefs': [{ name: wiki, port: 80 }, { name: next, port: 80, weight: 0 }] }
    expect: []
  - name: the backend of a mirror
    set:
      { 'spec.rules[0].filters': [{ type: RequestMirror, requestMirror: { backendRef: { name: shadow, port: 80 } } }] }
    expect: [{ rule: missing-service, field: 'spec.rules[0].filters[0].requestMirror.backendRef.name' }]
  - name: the targetPort
    set: { 'spec.rules[0].backendRefs[0].port': 8080 }
    expect: [{ rule: missing-port, value: 80, message: 8080 is its targetPort }]
  - name: across namespaces without a grant
    set: &across { metadata.namespace: shop, 'spec.rules[0].backendRefs[0].namespace': docs }
    expect:
      - rule: no-grant
        fix: >-
          metadata: {name: shop-httproute-wiki, namespace: docs}, spec: {from: [{group: gateway.networking.k8s.io, kind:
          HTTPRoute, namespace: shop}], to: [{group: "", kind: Service, name: wiki}]}}
  - name: with one
    set: *across
    state: &grant
      - apiVersion: gateway.networking.k8s.io/v1beta1
        kind: ReferenceGrant
        metadata: { name: grant, namespace: docs }
        spec:
          from: [{ group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop }]
          to: [{ group: '', kind: Service }]
    expect: []
  - name: which is for another Service
    set: *across
    state: *grant
    setState: { ReferenceGrant/grant: { 'spec.to[0].name': other } }
    expect: [no-grant]
  - name: which is for another kind of route
    set: { kind: GRPCRoute, metadata.namespace: shop, 'spec.rules[0].backendRefs[0].namespace': docs }
    state: *grant
    expect: [no-grant]
  - name: a mesh needs none
    set:
      metadata.namespace: shop
      spec.rules[0].backendRefs[0].namespace: docs
      spec.parentRefs: [{ group: '', kind: Service, name: wiki, namespace: docs }]
    expect: []
  - name: a Deployment
    set: { 'spec.rules[0].backendRefs': [{ group: apps, kind: Deployment, name: wiki }] }
    expect: [not-a-service]
  - name: the kind of an implementation
    set: { 'spec.rules[0].backendRefs': [{ group: gateway.envoyproxy.io, kind: Backend, name: wiki }] }
    expect: []
  - name: a TraefikService without its group
    set: { 'spec.rules[0].backendRefs[0].kind': TraefikService }
    expect: [{ rule: not-a-service, fix: 'group: traefik.io' }]
---
apiVersion: portcullis/v1
kind: Test
stateFiles: [gateway.state.yaml]
object:
  apiVersion: v1
  kind: Service
  metadata: { name: wiki, namespace: docs }
  spec: { ports: [{ port: 81 }] }
state:
  - apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: { name: wiki, namespace: docs }
    spec:
      parentRefs: [{ name: public, namespace: infra }]
      hostnames: [wiki.docs.io]
      rules: [{ backendRefs: [{ name: wiki, port: 80 }] }]
cases:
  - name: a Service that loses the port of its route
    oldObject:
      { apiVersion: v1, kind: Service, metadata: { name: wiki, namespace: docs }, spec: { ports: [{ port: 80 }] } }
    expect: []
    breaks: [{ rule: missing-port, object: HTTPRoute/wiki }]
