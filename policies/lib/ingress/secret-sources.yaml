apiVersion: portcullis/v1
kind: Library
metadata:
  name: secret-sources
spec:
  summary: Whether something will create a Secret that does not exist yet.
  imports: [certificates, meta, neighbours, secrets]
  exports: [isMissing]

  kinds:
    ExternalSecret:
      { group: external-secrets.io, versions: [v1, v1beta1, v1alpha1], plural: externalsecrets, scope: Namespaced }
    SealedSecret: { group: bitnami.com, version: v1alpha1, plural: sealedsecrets, scope: Namespaced }
    SecretProviderClass:
      { group: secrets-store.csi.x-k8s.io, versions: [v1, v1alpha1], plural: secretproviderclasses, scope: Namespaced }

  functions:
    # Whether a Secret, given as NAMESPACE/NAME, does not exist and nothing in sight will create it.
    isMissing:
      args: [id]
      let:
        isAskedFor: >-
          cluster.seen('certificates.bySecret', id).size() > 0
          || cluster.seen('neighbours.byTlsSecret', id).exists(n, n.issuer != null)
        isCopied: cluster.seen('certificates.copiedBySecretName', meta.keyName(id)).size() > 0
        isMade: cluster.seen('makers', id).size() > 0
      return: cluster.find('secrets.byId', id, meta.keyPrefix(id)).size() == 0 && !isAskedFor && !isCopied && !isMade

  indexes:
    # Objects from which another operator makes a Secret, by that Secret.
    makers:
      kinds: [ExternalSecret, SealedSecret, SecretProviderClass]
      let:
        names: >-
          object.kind == 'SecretProviderClass'
          ? object.?spec.secretObjects.orValue([]).map(s, s.?secretName.orValue(''))
          : [object.?spec.target.name.orValue(object.metadata.name)]
      keys: names.map(name, object.metadata.namespace + '/' + name)
      value: 'true'
