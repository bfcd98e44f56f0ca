apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Service,
    metadata: { name: front, namespace: shop },
    spec: { selector: { app: web }, ports: [{ name: http, port: 80, targetPort: http }] },
  }
stateFiles: [../../pods/nodes.state.yaml]
cases:
  - name: the default balancer is wanted
    set: { spec.type: LoadBalancer }
    expression: isWanted(object)
    value: true
  - name: a class chooses another
    set: { spec.type: LoadBalancer, spec.loadBalancerClass: example.com/lb }
    expression: isWanted(object)
    value: false
  - name: bare nodes provide none
    expression: hasOtherProvider
    value: false
  - name: k3s does
    setState: { Node/left: { spec.providerID: 'k3s://left' } }
    expression: hasOtherProvider
    value: true
