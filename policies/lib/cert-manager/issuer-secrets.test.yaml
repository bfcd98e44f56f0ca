apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: cert-manager.io/v1
  kind: Issuer
  metadata: { name: acme, namespace: docs }
  spec:
    acme:
      privateKeySecretRef: { name: account }
      solvers: [{ dns01: { cloudflare: { apiTokenSecretRef: { name: dns, key: token } } } }]
cases:
  - name: cert-manager makes the account's key
    expression: >-
      uses(object).map(use, [use.name, use.keys])
    value: [[dns, [token]]]
  - name: unless it is told not to
    set: { spec.acme.disableAccountKeyGeneration: true }
    expression: >-
      uses(object).map(use, use.name)
    value: [account, dns]
  - name: a CA needs a key pair
    set: { spec: { ca: { secretName: root } } }
    expression: >-
      uses(object).map(use, use.keys)
    value: [[tls.crt, tls.key]]
  - name: the usual namespaces, with no cert-manager in sight
    expression: >-
      clusterIssuerNamespaces
    value: [cert-manager, kube-system]
