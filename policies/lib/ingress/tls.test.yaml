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
      tls: [{ hosts: [wiki.docs.io], secretName: tls }]
      rules:
        - host: wiki.docs.io
          http:
            paths: [{ path: '/blog', pathType: Prefix, backend: { service: { name: blog, port: { number: 80 } } } }]
cases:
  - name: a wildcard stands for one label
    expression: >-
      ['a.docs.io', 'a.b.docs.io', 'docs.io'].map(host, covers(['*.docs.io'], host))
    value: [true, false, false]
  - name: case and a final dot do not matter
    expression: covers(['Wiki.Docs.io.'], 'wiki.docs.io')
    value: true
  - name: a lone entry answers for the hosts of its wildcard
    expression: >-
      uncoveredHosts({'hosts': ['*.docs.io']}, setOf(['a.docs.io', 'b.docs.io', 'shop.io']), true, ['a.docs.io'])
    value: [b.docs.io]
  - name: an entry without hosts is content to cover one
    expression: uncoveredHosts({}, setOf(['a.docs.io', 'b.docs.io']), true, ['a.docs.io'])
    value: []
  - name: the hosts that a new certificate would lose
    expression: hostsLeftOut(object, 'tls', ['shop.io'])
    value: [{ ingress: docs/blog, host: wiki.docs.io }]
  - name: the tls section of a canary is ignored
    set: { spec.tls: [{ secretName: tls }], metadata.annotations: { nginx.ingress.kubernetes.io/canary: 'true' } }
    expression: nginxEndsTls(object)
    value: false
