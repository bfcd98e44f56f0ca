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
  - name: names lose their prefix
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/use-regex: 'true', team: docs } }
    expression: standardNames(object)
    value: [use-regex]
  - name: vendors go by the prefix, and Google by some whole keys too
    expression: >-
      ['konghq.com/plugins', 'kubernetes.io/ingress.allow-http', 'team'].map(key, vendorOf(key))
    value: [Kong, Google Cloud's controller, '']
  - name: a list that holds every address restricts nothing
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/allowlist-source-range: '10.0.0.0/8, 0.0.0.0/0' } }
    expression: restrictsSources(object, standardPrefix + 'allowlist-source-range')
    value: false
