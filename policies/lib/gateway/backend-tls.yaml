apiVersion: portcullis/v1
kind: Library
metadata:
  name: backend-tls
spec:
  summary: The Services that a BackendTLSPolicy is for, and the CAs that it and a Gateway trust.
  imports: [config-maps, gateways, meta, secret-sources, secrets]
  exports: [byTarget, caProblem, caRefs, certificatesByService, isMade, targetKey, targetRefs]

  kinds:
    BackendTLSPolicy:
      group: gateway.networking.k8s.io
      versions: [v1, v1alpha3, v1alpha2]
      plural: backendtlspolicies
      scope: Namespaced
    Bundle: { group: trust.cert-manager.io, version: v1alpha1, plural: bundles, scope: Cluster }

  functions:
    # The references to Services of a BackendTLSPolicy. In v1alpha2 it has one, which may be in another namespace.
    targetRefs:
      args: [object]
      return: >-
        (object.?spec.targetRefs.orValue([]) + [?object.?spec.targetRef])
          .filter(reference, reference.?kind.orValue('') == 'Service')

    # A key that is equal for two references of which only the older policy's counts.
    targetKey:
      args: [object, reference]
      return: >-
        gateways.targetTitle(referenceTarget(object, reference, 'Service', ''))
        + ' ' + reference.?sectionName.orValue('')

    # The references to the CAs of a BackendTLSPolicy.
    caRefs:
      args: [object]
      return: object.?spec.validation.caCertificateRefs.or(object.?spec.tls.caCertRefs).orValue([])

    # Whether Kubernetes or trust-manager puts a CA of this name into namespaces.
    isMade:
      args: [name]
      return: name == 'kube-root-ca.crt' || cluster.seen('bundles', name).size() > 0

    # Why a ConfigMap or a Secret, as referenceTarget gives it, cannot serve as a CA, as a clause; '' if it may.
    caProblem:
      args: [target]
      let:
        id: target.namespace + '/' + target.name
        ofConfigMap: >-
          cluster.seen('caConfigMaps', id).size() > 0 ? ''
          : cluster.find('configMaps.byId', id, target.namespace).size() > 0 ? 'has no key ca.crt' : 'does not exist'
        ofSecret: >-
          cluster.seen('secrets.byId', id).exists(secret, !('ca.crt' in secret.keys)) ? 'has no key ca.crt'
          : cluster.seen('secrets.byId', id).size() == 0 && secretSources.isMissing(id) ? 'does not exist' : ''
      return: >-
        target.group != '' || isMade(target.name) ? ''
        : target.kind == 'ConfigMap' ? ofConfigMap : target.kind == 'Secret' ? ofSecret
        : 'is neither a ConfigMap nor a Secret'

  indexes:
    # The summaries of the BackendTLSPolicies with a targetKey.
    byTarget:
      kinds: [BackendTLSPolicy]
      keys: targetRefs(object).map(reference, targetKey(object, reference))
      value: gateways.summary(object)

    # The Certificates for the name that a Service has inside the cluster, by its NAMESPACE/NAME, as {name, names}.
    certificatesByService:
      kinds: [Certificate]
      let:
        ns: meta.namespaceOf(object)
        names: object.?spec.dnsNames.orValue([])
        inside: names.filter(name, name.contains('.' + ns + '.svc'))
      when: inside.size() > 0
      keys: inside.map(name, ns + '/' + name.split('.')[0])
      value: { name: meta.name(object), names: names }

    bundles:
      kinds: [Bundle]
      keys: meta.name(object)
      value: 'true'

    caConfigMaps:
      kinds: [ConfigMap]
      when: object.?data['ca.crt'].hasValue() || object.?binaryData['ca.crt'].hasValue()
      keys: meta.id(object)
      value: 'true'
