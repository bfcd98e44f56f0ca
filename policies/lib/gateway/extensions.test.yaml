apiVersion: portcullis/v1
kind: Test
stateFiles: [../../gateway/gateway.state.yaml]
object:
  apiVersion: gateway.networking.k8s.io/v1
  kind: HTTPRoute
  metadata: { name: wiki, namespace: docs }
  spec:
    parentRefs: [{ name: public, namespace: infra }]
    hostnames: [wiki.docs.io]
    rules: [{ backendRefs: [{ name: wiki, port: 80 }] }]
cases:
  - name: a Middleware from another source is not sought
    expression: >-
      ['login', 'login@file'].map(name, isMissing(referenceTarget(object, {'name': name}, 'Middleware', 'traefik.io')))
    value: [true, false]
