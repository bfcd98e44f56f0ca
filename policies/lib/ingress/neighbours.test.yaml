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
  - name: a neighbour of the same class comes first
    expression: cluster.seen('byHost', 'wiki.docs.io').map(n, comesFirst(object, n))
    value: [true]
  - name: a younger neighbour does not
    set: { metadata.creationTimestamp: '2024-01-01T00:00:00Z' }
    expression: cluster.seen('byHost', 'wiki.docs.io').map(n, comesFirst(object, n))
    value: [false]
  - name: a stored neighbour without a class has another controller
    setState: { Ingress/blog: { spec.ingressClassName: null } }
    expression: cluster.seen('byHost', 'wiki.docs.io').map(n, sharesController(object, n))
    value: [false]
  - name: a neighbour in the same files will get the only class
    setState: { Ingress/blog: { spec.ingressClassName: null } }
    fromFiles: [Ingress/blog]
    expression: cluster.seen('byHost', 'wiki.docs.io').map(n, sharesController(object, n))
    value: [true]
  - name: a canary does not put its host in regex mode
    setState:
      {
        Ingress/blog:
          {
            metadata.annotations:
              { nginx.ingress.kubernetes.io/use-regex: 'true', nginx.ingress.kubernetes.io/canary: 'true' },
          },
      }
    expression: cluster.seen('regexByHost', 'wiki.docs.io')
    value: []
  - name: a backend is a Service and a port
    expression: cluster.seen('byHost', 'wiki.docs.io').map(n, [usesBackend(n, 'blog', '80'), usesBackend(n, 'blog', '81')])
    value: [[true, false]]
