apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs, annotations: { cert-manager.io/cluster-issuer: acme } }
  spec:
    tls: [{ hosts: [wiki.docs.io], secretName: wiki-tls }, { hosts: [old.docs.io] }]
cases:
  - name: only complete entries are certified
    expression: >-
      [names(object), lists(object, 'old.docs.io')]
    value: [[wiki.docs.io], false]
  - name: the issuer of an annotation
    expression: >-
      ownIssuerRef(object)
    value: { name: acme, kind: ClusterIssuer, group: cert-manager.io }
  - name: tls-acme asks without naming one
    set: { metadata.annotations: { kubernetes.io/tls-acme: 'true' } }
    expression: >-
      [areAskedFor(object), namesAnIssuer(object), requestKey(object)]
    value: [true, false, kubernetes.io/tls-acme]
  - name: a name alone makes no solver
    set: { metadata.name: cm-acme-http-solver-x }
    expression: >-
      isSolver(object)
    value: false
