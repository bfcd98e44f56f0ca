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
            paths: [{ path: '/blog', pathType: Prefix, backend: { service: { name: blog, port: { number: 80 } } } }]
cases:
  - name: a rewrite-target that changes no path does not switch it on
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/rewrite-target: '/' } }
    expression: isSwitchedOnBy(object)
    value: false
  - name: a neighbour switches it on for the host
    setState: { Ingress/blog: { metadata.annotations: { nginx.ingress.kubernetes.io/use-regex: 'true' } } }
    expression: >-
      ['wiki.docs.io', 'shop.io'].map(host, appliesTo(object, host))
    value: [true, false]
  - name: the paths that it would change
    expression: plainNeighbourPaths(object, 'wiki.docs.io').map(q, [q.id, q.path])
    value: [[docs/blog, /blog]]
  - name: a pattern shadows only a path that is no longer
    expression: >-
      ['/api', '/assets'].map(path, shadows('/(.*)', path))
    value: [true, false]
  - name: too many patterns for the paths are not tried
    expression: triable(lists.range(11), 1000)
    value: unknown
