apiVersion: portcullis/v1
kind: Policy
metadata:
  name: issuer-exists
spec:
  summary: The issuer that an Ingress, a Gateway or a Certificate names must exist, and be of the kind that it says.
  symptom: >-
    The Certificate stays "Issuing certificate as Secret does not exist", and its CertificateRequest says 'Referenced
    "Issuer" not found' or 'Referenced "ClusterIssuer" not found'
  kinds: [Ingress, Gateway, ListenerSet, Certificate]
  imports: [certificates, issuers, wording]
  let:
    wanted: issuers.wantedBy(object)
    name: wanted.name
    isKnownKind: wanted.kind in ['Issuer', 'ClusterIssuer']
    otherKind: issuers.otherKindOf(wanted.kind)
    isOtherKind: >-
      issuers.named({'name': name, 'kind': otherKind, 'group': 'cert-manager.io'}, request.namespace).hasValue()
    annotationFor: "{'Issuer': certificates.issuerKey, 'ClusterIssuer': certificates.clusterIssuerKey}"
  when: issuers.wantsBuiltIn(object) && !issuers.inUse(object).hasValue()
  rules:
    - name: wrong-kind
      action: warn
      replaces: [issuer-in-use/wanted-as-other-kind]
      let:
        mended: >-
          object.kind == 'Certificate' ? optional.of(otherKind) : optional.none()
        article: >-
          otherKind == 'Issuer' ? 'an' : 'a'
        advice: >-
          object.kind == 'Certificate' ? 'Write "kind: ' + otherKind + '" in issuerRef.'
          : 'Use the annotation "' + annotationFor[otherKind] + ': ' + name + '" instead.'
      when: isKnownKind && isOtherKind
      field: >-
        object.kind == 'Certificate' ? object.spec.issuerRef.kind
        : object.metadata.annotations[certificates.requestKey(object)]
      value: '${mended}'
      message: This asks for the ${wanted.kind} ${name}, but ${name} is ${article} ${otherKind}.
      fix: ${advice}

    - name: missing
      action: warn
      let:
        where: >-
          wanted.kind == 'Issuer' ? ' in namespace ' + request.namespace : ''
        clusterWide: cluster.list('ClusterIssuer').map(i, i.metadata.name)
        candidates: clusterWide + cluster.list('Issuer', request.namespace).map(i, i.metadata.name)
        elsewhere: cluster.seen('issuers.namespacesByName', name)
        hint: >-
          elsewhere.size() == 0 ? didYouMean(name, candidates)
          : ' The Issuer of that name in ' + elsewhere[0] + ' serves only its own namespace.'
        meant: nearest(name, candidates).orValue(candidates[0])
        meantKind: "meant in clusterWide ? 'ClusterIssuer' : 'Issuer'"
        reference: >-
          object.kind == 'Certificate' ? 'issuerRef: {kind: ' + meantKind + ', name: ' + meant + '}'
          : annotationFor[meantKind] + ': ' + meant
        alternative: >-
          candidates.size() == 0 ? ', with spec.acme for public names or "spec: {selfSigned: {}}" for a trial'
          : ', or use one that exists (' + wording.namesTitle(candidates) + '), as in "' + reference + '"'
      when: isKnownKind && !isOtherKind
      field: >-
        object.kind == 'Certificate' ? object.spec.issuerRef.name
        : object.metadata.annotations[certificates.requestKey(object)]
      message: There is no ${wanted.kind} ${name}${where}.${hint}
      fix: Create the ${wanted.kind} ${name}${where}${alternative}.

    - name: unknown-kind
      action: warn
      let:
        kindHint: didYouMean(wanted.kind, ['Issuer', 'ClusterIssuer'])
        groupPlace: >-
          object.kind == 'Certificate' ? 'issuerRef.group' : 'the annotation cert-manager.io/issuer-group'
      when: '!isKnownKind'
      field: >-
        object.kind == 'Certificate' ? object.spec.issuerRef.kind
        : object.metadata.annotations['cert-manager.io/issuer-kind']
      message: cert-manager has no issuer kind ${wanted.kind}, and no group says whose it is.${kindHint}
      symptom: No certificate is issued; "must be one of Issuer or ClusterIssuer"
      fix: Write Issuer or ClusterIssuer. For an external issuer, give its API group in ${groupPlace}.
