apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: shop, namespace: shop }
  spec: { ingressClassName: nginx, defaultBackend: { service: { name: web, port: { number: 80 } } } }
state:
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: { name: deny, namespace: shop }
    spec: { podSelector: {} }
stateFiles: [../../pods/nodes.state.yaml, ../../service/web.state.yaml, ../../service/network-policy.state.yaml]
cases:
  - name: a path ends at the port of the pod
    expression: ofIngress(object).optMap(p, [p.ingress, p.port, p.policies])
    value: [shop, 8080, [deny]]
  - name: a closed port that no Ingress uses
    setState:
      NetworkPolicy/deny: { spec.ingress: [{ ports: [{ port: 8080 }] }] }
      Service/web: { spec.ports: [{ port: 80, targetPort: http }, { name: metrics, port: 9090 }] }
    expression: ofIngress(object)
    value: null
  - name: a stopped controller sends nothing
    setState: { Deployment/controller: { spec.replicas: 0 } }
    expression: ofIngress(object)
    value: null
  - name: a search that is cut short is unknown
    expression: noneAmong([1, 2, 3], 2, 'numbers')
    value: unknown
