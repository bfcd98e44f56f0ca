apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent, ports: [{ containerPort: 80 }] }] },
  }
stateFiles: [../../pods/nodes.state.yaml, ../../service/network-policy.state.yaml]
cases:
  - name: a plain port is no claim
    expression: claims(object)
    value: []
  - name: on the host network it is, and meets its holder
    set: { spec.hostNetwork: true }
    expression: "contests({'kind': 'Pod', 'placement': {}}, claims(object)).map(c, [c.port, c.taken, c.holders[0].name])"
    value: [[80, 1, controller]]
  - name: a holder that can go elsewhere is not in the way
    set: { spec.hostNetwork: true }
    expression: "contests({'kind': 'Pod', 'placement': {'nodeName': 'left'}}, claims(object))[0].taken"
    value: 0
