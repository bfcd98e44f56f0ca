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
  - name: no rule comes near
    expression: nearMiss(object, blockedPaths.ofIngress(object).value())
    value: ''
  - name: a controller on the host network is let in by address
    setState: { Deployment/controller: { spec.template.spec.hostNetwork: true } }
    expression: ruleAdmitting(blockedPaths.ofIngress(object).value())
    value: '{from: [{ipBlock: {cidr: 192.0.2.1/32}}, {ipBlock: {cidr: 192.0.2.2/32}}], ports: [{port: 8080}]}'
