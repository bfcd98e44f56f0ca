apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
stateFiles: [../../service/web.state.yaml]
cases:
  - name: every label must fit
    expression: "['v1', 'v2'].map(v, size(selectedBy('shop', {'app': 'web', 'version': v})))"
    value: [1, 0]
  - name: but for those that no template has
    expression: "selectedBy('shop', {'app': 'web', 'pod-template-hash': 'a'}).map(w, title(w))"
    value: [Deployment shop/web]
  - name: an empty selector selects nothing
    expression: selectedBy('shop', {})
    value: []
