apiVersion: portcullis/v1
kind: Library
metadata:
  name: issuers
spec:
  summary: Which issuer will answer an Ingress or a Certificate, and who uses an issuer.
  imports: [cert-manager, certificates, lets-encrypt, meta]
  # prettier-ignore
  exports:
    [inUse, isIssuer, named, namespacesByName, refusedUsers, title, userKey, users, usersByKindAndName, wantedBy,
     wantsBuiltIn, wildcardUsers]

  functions:
    wantedBy:
      args: [object]
      return: >-
        certificates.ownIssuerRef(object).name == '' && object.kind == 'Ingress' && !certificates.namesAnIssuer(object)
          && certManager.installed.hasValue()
          ? certManager.installed.value().defaultIssuer
        : certificates.ownIssuerRef(object)

    # False for external issuers, which have groups and rules of their own, and where an Ingress has the findings.
    wantsBuiltIn:
      args: [object]
      return: >-
        (object.kind == 'Certificate' ? certificates.owningIngress(object) == ''
          : (certificates.areAskedFor(object)
            && !(certificates.issuerKey in meta.annotations(object)
              && certificates.clusterIssuerKey in meta.annotations(object))))
        && wantedBy(object).name != '' && wantedBy(object).group == 'cert-manager.io'

    isIssuer:
      args: [object]
      return: object.kind in ['Issuer', 'ClusterIssuer']

    # The issuer under review, or the one that the Ingress or Certificate under review will get.
    inUse:
      args: [object]
      return: >-
        isIssuer(object) ? optional.of(dyn(object))
        : wantsBuiltIn(object) ? named(wantedBy(object), meta.namespaceOf(object))
        : optional.none()

    title:
      args: [object]
      return: "isIssuer(object) ? 'this issuer' : wantedBy(object).kind + ' ' + wantedBy(object).name"

    # The key under which the users of an issuer are found. An Issuer serves only its own namespace.
    userKey:
      args: [kind, ns, name]
      return: >-
        kind + '/' + (kind == 'ClusterIssuer' ? '' : ns) + '/' + name

    # That key for the issuer that an Ingress or a Certificate names, as a list of one or none.
    ownUserKeys:
      args: [object]
      let:
        ref: certificates.ownIssuerRef(object)
      return: >-
        ref.name != '' && ref.group == 'cert-manager.io' ? [userKey(ref.kind, meta.namespaceOf(object), ref.name)] : []

    # What the indexes keep of an Ingress or a Certificate that names an issuer.
    userSummary:
      args: [object]
      let:
        wildcards: certificates.names(object).filter(name, name.startsWith('*.'))
        refused: certificates.names(object).findFirst(name, letsEncrypt.objection(object, name) != '')
      return:
        title: object.kind + ' ' + meta.id(object)
        namespace: meta.namespaceOf(object)
        wildcards: wildcards
        refusal: refused.optMap(name, name + ' (' + letsEncrypt.objection(object, name) + ')').orValue('')
        labels: 'wildcards.size() > 0 ? meta.labels(object) : {}'

    named:
      args: [ref, ns]
      return: >-
        ref.group != 'cert-manager.io' ? optional.none()
        : ref.kind == 'ClusterIssuer' ? cluster.get('ClusterIssuer', ref.name)
        : ref.kind == 'Issuer' ? cluster.get('Issuer', ns, ref.name)
        : optional.none()

  indexes:
    # The namespaces that have an Issuer of a name.
    namespacesByName:
      kinds: [Issuer]
      keys: meta.name(object)
      value: meta.namespaceOf(object)

    # The Ingresses and Certificates that name an issuer, by its userKey.
    users:
      kinds: [Ingress, Certificate]
      keys: ownUserKeys(object)
      value: userSummary(object)

    # Those of them that need a wildcard.
    wildcardUsers:
      kinds: [Ingress, Certificate]
      when: ownUserKeys(object).size() > 0 && userSummary(object).wildcards.size() > 0
      keys: ownUserKeys(object)
      value: userSummary(object)

    # Those of them with a name that Let's Encrypt would refuse.
    refusedUsers:
      kinds: [Ingress, Certificate]
      when: ownUserKeys(object).size() > 0 && userSummary(object).refusal != ''
      keys: ownUserKeys(object)
      value: userSummary(object)

    # The users of every issuer of a KIND/NAME, whatever their namespace.
    usersByKindAndName:
      kinds: [Ingress, Certificate]
      when: ownUserKeys(object).size() > 0
      keys: certificates.ownIssuerRef(object).kind + '/' + certificates.ownIssuerRef(object).name
      value: userSummary(object)
