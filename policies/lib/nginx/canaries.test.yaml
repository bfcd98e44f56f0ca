apiVersion: portcullis/v1
kind: Test
stateFiles: [../../ingress/cluster.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs }
  spec:
    ingressClassName: nginx
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: '/', pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
state:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: { name: blog, namespace: docs, creationTimestamp: '2025-01-01T00:00:00Z' }
    spec:
      ingressClassName: nginx
      rules:
        - host: wiki.docs.io
          http:
            paths: [{ path: '/', pathType: Prefix, backend: { service: { name: blog, port: { number: 80 } } } }]
cases:
  - name: the primary has the same path
    expression: overlapAt(object, ingress.paths(object)[0]).primaries.map(n, n.id)
    value: [docs/blog]
  - name: another canary is no primary
    setState: { Ingress/blog: { metadata.annotations: { nginx.ingress.kubernetes.io/canary: 'true' } } }
    expression: >-
      [overlapAt(object, ingress.paths(object)[0])].map(o, [o.primaries.size(), o.canaries.size()])
    value: [[0, 1]]
  - name: the offer lists the paths of a primary
    expression: >-
      ['wiki.docs.io', 'shop.io'].map(host, offerOn(object, host))
    value: [' docs/blog has /.', '']
