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
  - name: a rewrite to a whole URL is a redirect
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/rewrite-target: 'https://docs.io/' } }
    expression: answersByItself(object)
    value: true
  - name: a rewrite to a path is not
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/rewrite-target: '/' } }
    expression: answersByItself(object)
    value: false
  - name: a return answers every request only outside a block
    expression: >-
      ['return 301 https://docs.io;', 'if ($a) { return 403; }'].map(code, answersEveryRequest(code))
    value: [true, false]
