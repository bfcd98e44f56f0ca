apiVersion: portcullis/v1
kind: Library
metadata:
  name: issuer-secrets
spec:
  summary: The Secrets that an issuer needs someone else to create, and where cert-manager looks for them.
  imports: [cert-manager]
  exports: [clusterIssuerNamespaces, clusterIssuersBySecret, uses]

  let:
    # One namespace if cert-manager's command line says which, else the usual ones.
    clusterIssuerNamespaces: >-
      certManager.installed.?resourceNamespace.orValue('') != '' ? [certManager.installed.value().resourceNamespace]
      : [certManager.installed.?namespace.orValue('cert-manager'), 'kube-system']

  functions:
    spec:
      args: [object]
      return: dyn(object).?spec.orValue({})

    references:
      args: [object]
      return: >-
        [?spec(object).?acme.externalAccountBinding.keySecretRef, ?spec(object).?vault.auth.tokenSecretRef,
          ?spec(object).?vault.auth.appRole.secretRef, ?spec(object).?vault.auth.kubernetes.secretRef,
          ?spec(object).?vault.caBundleSecretRef, ?spec(object).?venafi.tpp.credentialsRef,
          ?spec(object).?venafi.cloud.apiTokenSecretRef]
        + (spec(object).?acme.disableAccountKeyGeneration.orValue(false) ? [?spec(object).acme.?privateKeySecretRef]
          : [])
        + spec(object).?acme.solvers.orValue([]).map(solver, dnsSecretRefs(solver.?dns01.orValue({}))).flatten()

    # The name is written at holder[field]; `keys` are those that the Secret must have.
    uses:
      args: [object]
      return: >-
        ([?spec(object).?ca]
            .map(ca,
              {'holder': ca, 'field': 'secretName', 'name': ca.?secretName.orValue(''), 'keys': ['tls.crt', 'tls.key']})
          + references(object).distinct()
              .map(ref, {'holder': ref, 'field': 'name', 'name': ref.?name.orValue(''),
                'keys': [?ref.?key].filter(key, key != '')})).filter(use, use.name != '')

    # Each DNS provider has its references at its top level. Those of webhook providers follow rules of their own.
    dnsSecretRefs:
      args: [dns01]
      return: >-
        dns01.filter(provider, provider != 'webhook' && type(dns01[provider]) == map)
          .map(provider, dns01[provider].filter(field, field.endsWith('SecretRef')).map(field, dns01[provider][field]))
            .flatten()

  indexes:
    clusterIssuersBySecret:
      kinds: [ClusterIssuer]
      keys: uses(object).map(use, use.name).distinct()
      value: object.metadata.name
