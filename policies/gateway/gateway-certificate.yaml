apiVersion: portcullis/v1
kind: Policy
metadata:
  name: gateway-certificate
spec:
  summary: A listener's certificate must be a Secret that exists, is permitted, and is for its hostname.
  description: >-
    A Secret that cert-manager, an ExternalSecret, a SealedSecret or a SecretProviderClass will create is not missing.
  symptom: The handshake fails, or a default certificate is served
  kinds: [Gateway, ListenerSet, XListenerSet]
  imports: [backend-tls, certificates, gateways, grants, secret-sources, secrets, wording]
  let:
    ownTls: dyn(object).?spec.tls
    everyRef: >-
      gateways.listeners(object).map(listener, gateways.certificateRefs(listener)).flatten()
      + [?ownTls.?backend.clientCertificateRef]
    certificateRefs: >-
      gateways.eachOnce(everyRef, everyRef.map(one, gateways.targetTitle(referenceTarget(object, one, 'Secret', ''))))
    caRefs: >-
      ([?ownTls.?frontend.default] + ownTls.?frontend.perPort.orValue([]).map(one, one.?tls).unwrapOpt())
        .map(settings, settings.?validation.caCertificateRefs.orValue([])).flatten().distinct()
    # Those that cert-manager is asked for have the findings of gateway-issuing.
    ownRefs: 'certificates.namesAnIssuer(object) ? [] : certificateRefs'
  rules:
    - name: unusable
      action: warn
      for:
        reference: ownRefs
      let:
        target: referenceTarget(object, reference, 'Secret', '')
        id: target.namespace + '/' + target.name
        found: cluster.seen('secrets.byId', id)
        absentKeys: "['tls.crt', 'tls.key'].filter(key, !(key in found[0].keys))"
        problem: >-
          found.size() == 0 ? 'There is no Secret ' + id + ', and nothing will issue it.' + secrets.hint(id)
          : 'Secret ' + id + ' lacks ' + absentKeys.join(' and ') + '.'
        advice: "found.size() == 0 ? secrets.advice(id) : 'Delete it, and run'"
      when: >-
        target.kind == 'Secret' && target.group == ''
        && (found.size() == 0 ? secretSources.isMissing(id) : absentKeys.size() > 0)
      field: reference.name
      message: ${problem}
      symptom: HTTPS does not answer; the listener's status says ResolvedRefs=False with InvalidCertificateRef
      fix: >-
        ${advice}: kubectl -n ${target.namespace} create secret tls ${target.name} --cert=FILE --key=FILE. To have
        cert-manager issue it, add the annotation "cert-manager.io/cluster-issuer: ISSUER".

    - name: not-a-secret
      action: warn
      for:
        reference: certificateRefs
      let:
        target: referenceTarget(object, reference, 'Secret', '')
      when: "target.kind == 'Secret' ? target.group != '' : target.group in ['', 'cert-manager.io']"
      field: reference
      message: A ${target.kind} of group "${target.group}" cannot hold a listener's certificate.
      symptom: HTTPS does not answer; the listener's status says ResolvedRefs=False with InvalidCertificateRef
      fix: Name the Secret, and leave out group and kind. For a Certificate, that is its spec.secretName.

    - name: no-grant
      action: warn
      for:
        reference: (certificateRefs + caRefs).filter(one, has(one.namespace))
      let:
        target: referenceTarget(object, reference, 'Secret', '')
        targetTitle: gateways.targetTitle(target)
        grant: grants.written(object, target)
      when: grants.isLacking(object, target)
      field: reference.namespace
      message: No ReferenceGrant in namespace ${target.namespace} lets this ${object.kind} use ${targetTitle}.
      symptom: HTTPS does not answer; the listener's status says ResolvedRefs=False with RefNotPermitted
      fix: 'Apply: ${grant}'

    - name: other-name
      action: warn
      for:
        listener: gateways.listeners(object).filter(one, has(one.hostname) && gateways.certificateRefs(one).size() > 0)
      let:
        host: listener.hostname
        ids: listener.tls.certificateRefs.map(one, one.?namespace.orValue(request.namespace) + '/' + one.name)
        namesBySecret: ids.map(id, secretSources.namesToBe(id, certificates.namesAnIssuer(object)))
        names: namesBySecret.flatten()
        # A wildcard listener may have certificates for only the hosts that are in use.
        fits: "host.startsWith('*.') ? names.exists(name, hostnamesMeet(name, host)) : coversHost(names, host)"
        covered: wording.namesTitle(names)
        secretTitle: ids.join(' and ')
      when: namesBySecret.all(some, some.size() > 0) && !fits
      field: listener.tls.certificateRefs[0].name
      message: The certificate in Secret ${secretTitle} is for ${covered}, not ${host}.
      symptom: Browsers warn of "NET::ERR_CERT_COMMON_NAME_INVALID", while the listener is Programmed
      fix: Add ${host} to that certificate, or name a Secret whose certificate has it.

    - name: unusable-client-ca
      action: warn
      for:
        reference: caRefs
      let:
        target: referenceTarget(object, reference, 'ConfigMap', '')
        targetTitle: gateways.targetTitle(target)
        problem: backendTls.caProblem(target)
      when: problem != ''
      field: reference.name
      message: ${targetTitle} ${problem}, so no client's certificate can be checked.
      symptom: HTTPS does not answer; the listener's status says InvalidCACertificateRef or NoValidCACertificate
      fix: >-
        Put the CA under the key ca.crt: kubectl -n ${target.namespace} create configmap ${target.name}
        --from-file=ca.crt=FILE
