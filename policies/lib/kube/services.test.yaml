apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Service,
    metadata: { name: front, namespace: shop },
    spec: { selector: { app: web }, ports: [{ name: http, port: 80, targetPort: http }] },
  }
stateFiles: [../../pods/nodes.state.yaml, ../../service/web.state.yaml]
cases:
  - name: a backend may name a port in two ways
    expression: "['80', 'http', '8080'].map(port, size(portsNamed(summary(object), port)))"
    value: [1, 1, 0]
  - name: an ExternalName selects nothing
    set: { spec.type: ExternalName }
    expression: selectedWorkloads(object)
    value: []
  - name: a tainted node is not expected to answer
    expression: nodePortCoverage(selectedWorkloads(object))
    value: at most 1 of the 2 nodes
  - name: a pod for each node
    setState: { Deployment/web: { spec.replicas: 2 } }
    expression: nodePortCoverage(selectedWorkloads(object))
    value: null
