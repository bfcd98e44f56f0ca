apiVersion: portcullis/v1
kind: Test
cases:
  - name: public names
    expression: >-
      ['docs.io', '*.docs.io', 'a.8.8.8.8.nip.io'].all(name, objection({'kind': 'Certificate'}, name) == '')
    value: true
  - name: a private suffix
    expression: >-
      objection({'kind': 'Ingress'}, 'wiki.local')
    value: .local is not a public suffix
  - name: a private address
    expression: >-
      objection({'kind': 'Certificate'}, '10.0.0.5')
    value: it is a private or reserved address
  - name: a name that spells one
    expression: >-
      objection({'kind': 'Ingress'}, 'web.10-0-0-5.sslip.io')
    value: it resolves to 10.0.0.5, which cannot be reached from the internet
