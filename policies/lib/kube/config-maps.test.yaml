apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
state: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: settings, namespace: shop } }]
cases:
  - name: found in its own namespace
    expression: "['shop/settings', 'edge/settings'].map(id, size(cluster.find('byId', id)))"
    value: [1, 0]
