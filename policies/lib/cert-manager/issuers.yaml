apiVersion: portcullis/v1
kind: Library
metadata:
  name: issuers
spec:
  summary: Which issuer will answer an Ingress or a Certificate, and who uses an issuer.
  imports: [cert-manager, certificates, meta]
  exports: [inUse, isIssuer, named, namespacesByName, otherKindOf, title, wantedBy, wantedTitle, wantsBuiltIn]

  functions:
    # The issuer that an Ingress or a Certificate will ask, as {name, kind, group}: its own choice, or the default.
    wantedBy:
      args: [object]
      let:
        takesDefault: >-
          object.kind == 'Ingress' && !certificates.namesAnIssuer(object) && certManager.installed.hasValue()
      return: 'takesDefault ? certManager.installed.value().defaultIssuer : certificates.ownIssuerRef(object)'

    # Whether an Ingress or a Certificate asks one of cert-manager's own issuers, rather than an external one. False
    # for a Certificate that an Ingress or a Gateway made, since that has the findings.
    wantsBuiltIn:
      args: [object]
      let:
        annotations: meta.annotations(object)
        namesTwo: certificates.issuerKey in annotations && certificates.clusterIssuerKey in annotations
        asks: >-
          object.kind == 'Certificate' ? !certificates.isMadeByShim(object)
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
