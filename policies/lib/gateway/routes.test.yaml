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
  - name: only the listeners for its hostname take a route
    set: { spec.hostnames: [docs.io] }
    expression: attachedParents(object).map(parent, listenersOn(object, parent).map(listener, listener.name))
    value: [[http]]
  - name: the parent of a mesh makes no claim
    set: { spec.parentRefs: [{ group: '', kind: Service, name: wiki }] }
    expression: '[claims(object).size() == 0, isForMeshOnly(object)]'
    value: [true, true]
