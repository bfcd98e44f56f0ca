apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: networking.k8s.io/v1,
    kind: NetworkPolicy,
    metadata: { name: deny, namespace: shop },
    spec: { podSelector: {} },
  }
stateFiles: [../../service/web.state.yaml, ../../service/network-policy.state.yaml]
cases:
  - name: the policy under review counts
    expression: inNamespace(object, 'shop').map(p, p.metadata.name)
    value: [deny]
  - name: but only in its own namespace
    expression: inNamespace(object, 'edge')
    value: []
  - name: a controller is isolated in one direction
    set: { metadata.namespace: edge }
    expression: "['Ingress', 'Egress'].map(d, size(isolatedControllers(object, d)))"
    value: [1, 0]
  - name: unknown nodes do not spoil the rest
    unknown: [Node]
    expression: network(object, 'Ingress', ['edge']).nodes
    value: null
