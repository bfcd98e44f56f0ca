apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Service,
    metadata: { name: front, namespace: shop },
    spec: { selector: { app: web }, ports: [{ name: http, port: 80, targetPort: http }] },
  }
stateFiles: [../../service/web.state.yaml, ../../service/network-policy.state.yaml]
cases:
  - name: a declared name is met
    expression: unmetPorts(services.selectedWorkloads(object), object.spec.ports)
    value: []
  - name: so is a port that a mesh adds
    expression: "unmetPorts(services.selectedWorkloads(object), [{'port': 15020}, {'port': 81}])"
    value: [{ port: 81 }]
  - name: a backend means the first port that it fits
    expression: "cel.bind(ports, [{'port': 80}, {'port': 81, 'targetPort': 80}], ports.map(p, size(ingressesUsing({'id': 'shop/web', 'ports': ports}, p))))"
    value: [1, 0]
