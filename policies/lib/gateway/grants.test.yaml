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
  - name: a route needs no grant in its own namespace, whatever is unknown
    unknown: all
    expression: "isLacking(object, referenceTarget(object, {'name': 'wiki'}, 'Service', ''))"
    value: false
  - name: it needs one in another
    expression: "isLacking(object, referenceTarget(object, {'name': 'wiki', 'namespace': 'shop'}, 'Service', ''))"
    value: true
