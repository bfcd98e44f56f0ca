apiVersion: portcullis/v1
kind: Library
metadata:
  name: issuer-secrets
spec:
  deprecated: true
  summary: The Secrets that an issuer needs someone else to create, and where cert-manager looks for them.
  imports: [issuer-secrets]
  let:
    issuerSpec: dyn(object).?spec.orValue({})
    issuerSecretRefs: issuerSecrets.references(object)
    issuerSecrets: issuerSecrets.uses(object)
    clusterIssuerNamespaces: issuerSecrets.clusterIssuerNamespaces
  functions:
    dnsSecretRefs: { args: [dns01], return: issuerSecrets.dnsSecretRefs(dns01) }
  indexes:
    clusterIssuersBySecret: issuerSecrets.clusterIssuersBySecret
