apiVersion: portcullis/v1
kind: Library
metadata:
  name: cert-manager
spec:
  deprecated: true
  summary: What an Ingress or a Certificate asks of cert-manager, and which issuer will answer.
  imports: [cert-manager, certificates, command-lines, issuers]
  let:
    issuerKey: certificates.issuerKey
    clusterIssuerKey: certificates.clusterIssuerKey
    tlsAcmeKey: certificates.tlsAcmeKey
    certManagerFlags: certManager.certManagerFlags
    certManagerContainers: certManager.containers(object)
    certManager: certManager.installed
    certManagerVersion: certManager.version
    namesAnIssuer: certificates.namesAnIssuer(object)
    asksForCertificates: certificates.areAskedFor(object)
    requestKey: certificates.requestKey(object)
    ownIssuerRef: certificates.ownIssuerRef(object)
    wantedIssuer: issuers.wantedBy(object)
    owningIngress: certificates.owningIngress(object)
    wantsBuiltInIssuer: issuers.wantsBuiltIn(object)
    isIssuer: issuers.isIssuer(object)
    issuerInUse: issuers.inUse(object)
    issuerTitle: issuers.title(object)
    completeTlsEntries: certificates.completeTlsEntries(object)
    certifiedNameLists: certificates.nameLists(object)
    certifiedNames: certificates.names(object)
  functions:
    issuerRef: { args: [name, kind, group], return: 'certManager.issuerRef(name, kind, group)' }
    issuerFor: { args: [ref, ns], return: 'issuers.named(ref, ns)' }
    isSolver: { args: [subject], return: certificates.isSolver(subject) }
    lastFlagValue: { args: [flags, name], return: 'commandLines.lastFlagValue(flags, name)' }
    describeCertManager: { args: [container], return: 'certManager.describe(object, container)' }
  indexes:
    certManagers: certManager.all
    # By NAMESPACE/SECRET and */SECRET, by `copied SECRET` if a replicator is asked to copy it to other namespaces, and
    # by `in NAMESPACE` if no Ingress made it.
    certificatesBySecret:
      kinds: [Certificate]
      let:
        secret: object.?spec.secretName.orValue('')
        copied: >-
          object.?spec.secretTemplate.annotations.orValue({}).exists(key,
            key.startsWith('reflector.') || key.startsWith('replicator.') || key.startsWith('kubed.'))
      keys: >-
        [object.metadata.namespace + '/' + secret, '*/' + secret] + (copied ? ['copied ' + secret] : [])
        + (owningIngress == '' ? ['in ' + object.metadata.namespace] : [])
      value:
        namespace: object.metadata.namespace
        secret: secret
        issuer: ownIssuerRef
        name: object.metadata.name
        names: object.?spec.dnsNames.orValue([]) + [?object.?spec.commonName]
        ingress: owningIngress
    issuerNamespaces: issuers.namespacesByName
    # The Ingresses and Certificates that name an issuer, by KIND/NAME; also by `wildcard KIND/NAME` if they have
    # one, and by `refused KIND/NAME` if Let's Encrypt would refuse one of their names.
    issuerUsers:
      kinds: [Ingress, Certificate]
      let:
        key: ownIssuerRef.kind + '/' + ownIssuerRef.name
        wildcards: certifiedNames.filter(name, name.startsWith('*.'))
        refused: firstFew(certifiedNames).filter(name, letsEncryptObjection(name) != '')
      when: ownIssuerRef.name != '' && ownIssuerRef.group == 'cert-manager.io'
      keys: "[key] + (wildcards.size() > 0 ? ['wildcard ' + key] : []) + (refused.size() > 0 ? ['refused ' + key] : [])"
      value:
        title: object.kind + ' ' + object.metadata.namespace + '/' + object.metadata.name
        namespace: object.metadata.namespace
        wildcards: wildcards
        refusal: refused[?0].optMap(name, name + ' (' + letsEncryptObjection(name) + ')').orValue('')
        labels: 'wildcards.size() > 0 ? objectLabels : {}'
