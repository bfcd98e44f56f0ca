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
  - name: nothing will make the Secret
    expression: isMissing('docs/tls')
    value: true
  - name: an ExternalSecret will make it
    state:
      - apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata: { name: vault, namespace: docs }
        spec: { target: { name: tls } }
    expression: isMissing('docs/tls')
    value: false
  - name: Secrets that cannot be listed may hold it
    unknown: [Secret]
    expression: isMissing('docs/tls')
    value: unknown
