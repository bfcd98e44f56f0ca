apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs, annotations: { cert-manager.io/cluster-issuer: acme } }
  spec:
    tls: [{ hosts: [wiki.docs.io], secretName: wiki-tls }, { hosts: [old.docs.io] }]
cases:
  - name: a duration has a least value, and no days
    expression: >-
      ['1h', '59m', '90d'].map(text, valueWanted(object, 'cert-manager.io/duration', text) == '')
    value: [true, false, false]
  - name: the size of a key depends on its algorithm
    set: { metadata.annotations: { cert-manager.io/private-key-algorithm: ECDSA } }
    expression: >-
      valueWanted(object, 'cert-manager.io/private-key-size', '2048')
    value: 256, 384 or 521 for ECDSA
  - name: a misspelt prefix
    expression: >-
      ['certmanager.k8s.io/issuer', 'example.com/cert'].map(key, isCertManagerLike(key))
    value: [true, false]
