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
  - name: a size
    expression: >-
      ['8 MB', '1Gi'].map(text, mended('proxy-buffer-size', text).value())
    value: [8m, 1024m]
  - name: a time
    expression: mended('proxy-read-timeout', '2m')
    value: '120'
  - name: a switch
    expression: >-
      ['use-regex', 'proxy-buffering', 'affinity'].map(name, mended(name, 'Yes').value())
    value: ['true', 'on', cookie]
  - name: a list
    expression: mended('allowlist-source-range', '10.0.0.1; 10.0.0.2')
    value: 10.0.0.1,10.0.0.2
  - name: a value that nothing explains
    expression: mended('proxy-read-timeout', 'long')
    value: null
