apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
stateFiles: [../../pods/nodes.state.yaml]
cases:
  - name: bare nodes
    expression: '[onCloud, hasAutoscaler]'
    value: [false, false]
  - name: a provider that is no cloud
    setState: { Node/left: { spec.providerID: 'kind://left' } }
    expression: onCloud
    value: false
  - name: one that is
    setState: { Node/left: { spec.providerID: 'aws:///i-1' } }
    expression: onCloud
    value: true
  - name: unknown nodes
    unknown: [Node]
    expression: onCloud
    value: unknown
