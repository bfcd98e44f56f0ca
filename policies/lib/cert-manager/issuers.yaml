apiVersion: portcullis/v1
kind: Library
metadata:
  name: issuers
spec:
  summary: Which issuer will answer an Ingress or a Certificate, and who uses an issuer.
  imports: [cert-manager, certificates, lets-encrypt, meta]
  # prettier-ignore
  exports:
    [inUse, isIssuer, named, namespacesByName, otherKindOf, refusedUsers, title, userKey, users, usersOfOtherKind,
     wantedBy, wantedTitle, wantsBuiltIn, wildcardUsers]

  functions:
    # The issuer that an Ingress or a Certificate will ask, as {name, kind, group}: its own choice, or the default.
    wantedBy:
      args: [object]
      let:
        takesDefault: >-
          object.kind == 'Ingress' && !certificates.namesAnIssuer(object) && certManager.installed.hasValue()
      return: 'takesDefault ? certManager.installed.value().defaultIssuer : certificates.ownIssuerRef(object)'

    # Whether an Ingress or a Certificate asks one of cert-manager's own issuers, rather than an external one. False
    # for a Certificate that an Ingress made, since the Ingress has the findings.
    wantsBuiltIn:
      args: [object]
      let:
        annotations: meta.annotations(object)
        namesTwo: certificates.issuerKey in annotations && certificates.clusterIssuerKey in annotations
        asks: >-
          object.kind == 'Certificate' ? certificates.owningIngress(object) == ''
          : certificates.areAskedFor(object) && !namesTwo
      return: asks && wantedBy(object).name != '' && wantedBy(object).group == 'cert-manager.io'

    # Whether an object is an Issuer or a ClusterIssuer.
    isIssuer:
      args: [object]
      return: object.kind in ['Issuer', 'ClusterIssuer']

    # The issuer that an Ingress or a Certificate will get, as an optional. An issuer gives itself.
    inUse:
      args: [object]
      return: >-
        isIssuer(object) ? optional.of(dyn(object))
        : wantsBuiltIn(object) ? named(wantedBy(object), meta.namespaceOf(object))
        : optional.none()

    # The issuer of `inUse` as a message names it: its kind and name, or `this issuer`.
    title:
      args: [object]
      return: "isIssuer(object) ? 'this issuer' : wantedTitle(object)"

    # The kind and name of the issuer that an Ingress or a Certificate will ask.
    wantedTitle:
      args: [object]
      return: "[wantedBy(object).kind, wantedBy(object).name].join(' ')"

    # The other of the two kinds of issuer: ClusterIssuer for Issuer, and the reverse.
    otherKindOf:
      args: [kind]
      return: "kind == 'Issuer' ? 'ClusterIssuer' : 'Issuer'"

    # The key under which the users of an issuer are found. An Issuer serves only its own namespace.
    userKey:
      args: [kind, ns, name]
      return: >-
        kind + '/' + (kind == 'ClusterIssuer' ? '' : ns) + '/' + name

    # The userKey of the issuer that an Ingress or a Certificate names, as a list of one or none.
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

    # The Issuer or ClusterIssuer that a {name, kind, group} means in a namespace, as an optional.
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

    # The Ingresses and Certificates that name an issuer, by its userKey, as {title, namespace, wildcards, refusal,
    # labels}.
    users:
      kinds: [Ingress, Certificate]
      keys: ownUserKeys(object)
      value: userSummary(object)

    # The users of an issuer that need a wildcard, by its userKey.
    wildcardUsers:
      kinds: [Ingress, Certificate]
      when: ownUserKeys(object).size() > 0 && userSummary(object).wildcards.size() > 0
      keys: ownUserKeys(object)
      value: userSummary(object)

    # The users of an issuer that have a name which Let's Encrypt would refuse, by its userKey.
    refusedUsers:
      kinds: [Ingress, Certificate]
      when: ownUserKeys(object).size() > 0 && userSummary(object).refusal != ''
      keys: ownUserKeys(object)
      value: userSummary(object)

    # The Ingresses and Certificates that ask for an issuer's name but for the other kind, by that issuer's userKey.
    usersOfOtherKind:
      kinds: [Ingress, Certificate]
      let:
        ref: certificates.ownIssuerRef(object)
      when: ownUserKeys(object).size() > 0 && ref.kind in ['Issuer', 'ClusterIssuer']
      keys: userKey(otherKindOf(ref.kind), meta.namespaceOf(object), ref.name)
      value: userSummary(object)
