apiVersion: portcullis/v1
kind: Library
metadata:
  name: secret-sources
spec:
  summary: Whether something will create a Secret that does not exist yet.
  imports: [certificates, meta, neighbours, secrets]
  exports: [isMissing, namesToBe]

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
          || cluster.seen('certificates.gatewaysBySecret', id).size() > 0
        isCopied: cluster.seen('certificates.copiedBySecretName', meta.keyName(id)).size() > 0
        isMade: cluster.seen('makers', id).size() > 0
      return: cluster.find('secrets.byId', id, meta.keyPrefix(id)).size() == 0 && !isAskedFor && !isCopied && !isMade

    # The names that the certificate in a Secret has, or that its Certificate asks for; empty if they cannot be told,
    # as where cert-manager is to take them from a Gateway.
    namesToBe:
      args: [id, isAskedFor]
      let:
        writers: cluster.seen('certificates.bySecret', id)
        followsGateway: >-
          writers.size() > 0 ? writers[0].gateway != ''
          : isAskedFor || cluster.seen('certificates.gatewaysBySecret', id).size() > 0
      return: >-
        followsGateway ? [] : writers.size() > 0 ? writers[0].names
        : cluster.seen('secrets.byId', id)[?0].names.orValue([])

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
