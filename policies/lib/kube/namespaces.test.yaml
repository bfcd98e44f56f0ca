apiVersion: portcullis/v1
kind: Test
object:
  {
    apiVersion: v1,
    kind: Pod,
    metadata: { name: agent, namespace: shop },
    spec: { containers: [{ name: main, image: agent }] },
  }
state: [{ apiVersion: v1, kind: Namespace, metadata: { name: shop, labels: { team: web } } }]
cases:
  - name: labels by name
    expression: cluster.find('labels', 'shop')[0].team
    value: web
