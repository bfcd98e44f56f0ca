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
  - name: an empty value is unset
    expression: fitsType('int', '')
    value: true
  - name: some choices ignore case and spaces
    expression: >-
      [fitsType('backendProtocol', ' https '), fitsType('onOff', 'ON')]
    value: [true, false]
  - name: every item of a list of addresses counts
    expression: >-
      ['10.0.0.0/8, ::1', '10.0.0.0/8, office'].map(text, fitsType('cidrList', text))
    value: [true, false]
  - name: choices are put in words
    expression: >-
      [wants('affinity'), wants('satisfy')]
    value: [only cookie, 'one of all, any']
