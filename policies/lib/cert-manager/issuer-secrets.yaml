apiVersion: portcullis/v1
kind: Library
metadata:
  name: issuer-secrets
spec:
  summary: The Secrets that an issuer needs someone else to create, and where cert-manager looks for them.
  imports: [cert-manager]
  exports: [clusterIssuerNamespaces, clusterIssuersBySecret, uses]

  let:
    # The namespaces in which a ClusterIssuer's Secrets may belong: one if cert-manager's command line says which, else
    # the usual ones.
    clusterIssuerNamespaces: >-
      certManager.installed.?resourceNamespace.orValue('') != '' ? [certManager.installed.value().resourceNamespace]
      : [certManager.installed.?namespace.orValue('cert-manager'), 'kube-system']

  functions:
    # The Secrets that an issuer reads, as {name, keys, holder, field}. `keys` are those that the Secret must have, and
    # the name is written at holder[field].
    uses:
      args: [object]
      let:
        keyPairs: "[?dyn(object).?spec.ca].map(ca, useOf(ca, 'secretName', ['tls.crt', 'tls.key']))"
        singleKeys: references(object).distinct().map(ref, useOf(ref, 'name', [?ref.?key].filter(key, key != '')))
      return: (keyPairs + singleKeys).filter(use, use.name != '')

    useOf:
      args: [holder, field, keys]
      return:
        holder: holder
        field: field
        name: holder[?field].orValue('')
        keys: keys

    references:
      args: [object]
      let:
        acme: dyn(object).?spec.acme
        vault: dyn(object).?spec.vault
        venafi: dyn(object).?spec.venafi
        ofVault: >-
          [?vault.?auth.tokenSecretRef, ?vault.?auth.appRole.secretRef, ?vault.?auth.kubernetes.secretRef,
            ?vault.?caBundleSecretRef]
        ofVenafi: '[?venafi.?tpp.credentialsRef, ?venafi.?cloud.apiTokenSecretRef]'
        accountKey: 'acme.?disableAccountKeyGeneration.orValue(false) ? [?acme.?privateKeySecretRef] : []'
        ofSolvers: acme.?solvers.orValue([]).map(solver, dnsSecretRefs(solver.?dns01.orValue({}))).flatten()
      return: '[?acme.?externalAccountBinding.keySecretRef] + ofVault + ofVenafi + accountKey + ofSolvers'

    # Each DNS provider has its references at its top level. Those of webhook providers follow rules of their own.
    dnsSecretRefs:
      args: [dns01]
      let:
        providers: dns01.transformList(name, settings, name != 'webhook' && type(settings) == map, settings)
      return: providers.map(settings, settings.transformList(field, ref, field.endsWith('SecretRef'), ref)).flatten()

  indexes:
    # The names of the ClusterIssuers that read a Secret, by its name.
    clusterIssuersBySecret:
      kinds: [ClusterIssuer]
      keys: uses(object).map(use, use.name).distinct()
      value: object.metadata.name
