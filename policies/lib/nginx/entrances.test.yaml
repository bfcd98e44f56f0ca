apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Service,
    metadata: { name: door, namespace: edge },
    spec: { type: LoadBalancer, selector: { app: controller }, ports: [{ port: 443, targetPort: 80 }] },
  }
stateFiles: [../../service/network-policy.state.yaml]
cases:
  - name: a LoadBalancer fronts the controller
    expression: frontsController(object)
    value: true
  - name: a ClusterIP does not
    set: { spec.type: ClusterIP }
    expression: frontsController(object)
    value: false
  - name: port 443 may lead to plain HTTP
    expression: leadsTo(object.spec.ports[0], controllers.inSight[0], 'http')
    value: true
  - name: a balancer ends TLS on 443 alone
    set: { metadata.annotations: { load-balancer.hetzner.cloud/protocol: https } }
    expression: "[80, 443].map(port, tlsEndedBy(object, {'port': port}))"
    value: ['', load-balancer.hetzner.cloud/protocol]
