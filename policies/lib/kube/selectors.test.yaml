apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
stateFiles: [../../service/web.state.yaml, ../../service/network-policy.state.yaml]
cases:
  - name: a stem
    expression: "['web-svc', 'web'].map(name, nameStem(name))"
    value: [web, web]
  - name: a Service selects by all of its labels
    expression: "[{'app': 'web', 'a': 'b'}, {'a': 'b'}].map(set, size(servicesSelecting('shop', set)))"
    value: [1, 0]
  - name: a role may come later
    expression: "isLabelledLater('shop', {'app': 'web', 'role': 'primary'})"
    value: true
  - name: another label will not
    expression: "isLabelledLater('shop', {'app': 'web', 'tier': 'front'})"
    value: false
