apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
cases:
  - name: a port with or without an address
    expression: "['8443', ':8443', '[::1]:80', 'https'].map(text, portIn(text))"
    value: [[8443], [8443], [80], []]
  - name: the last flag counts
    expression: "lastFlagValue([{'name': 'v', 'value': '1'}, {'name': 'v', 'value': '2'}], 'v')"
    value: '2'
  - name: a flag without a value is no mention
    expression: "['run --config=a', '--config='].map(a, mentionsFlag({'args': [a]}, 'config'))"
    value: [true, false]
