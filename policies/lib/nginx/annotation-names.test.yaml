apiVersion: portcullis/v1
kind: Test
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
cases:
  - name: a slip, a synonym and a stranger
    expression: >-
      ['rewrite-targt', 'max-body-size', 'owner'].map(name, intended(name))
    value: [rewrite-target, proxy-body-size, owner]
  - name: a bare word could be anybody's
    expression: >-
      ['canary', 'use-regex', 'ingress.kubernetes.io/canary'].map(key, misplacedName(key))
    value: ['', use-regex, canary]
  - name: only a body size may be in gigabytes
    expression: >-
      ['proxy-body-size', 'proxy-buffer-size'].map(name, takes(name, '1g'))
    value: [true, false]
  - name: an annotation that is not known takes anything
    expression: takes('owner', '!')
    value: true
