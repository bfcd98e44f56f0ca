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
  - name: absent maps are empty
    expression: '[labels(object), annotations(object)]'
    value: [{}, {}]
  - name: a key with and without a prefix
    expression: "['a.io/b', 'b'].map(key, [keyPrefix(key), keyName(key)])"
    value: [[a.io, b], ['', b]]
  - name: a reference may name its namespace
    expression: "[' tls', 'edge/tls'].map(text, qualifiedName('shop', text))"
    value: [shop/tls, edge/tls]
  - name: yes is not true
    expression: "['T', 'yes'].map(text, isTrue(text))"
    value: [true, false]
