apiVersion: portcullis/v1
kind: Policy
metadata:
  name: certificate-annotations
spec:
  summary: cert-manager must be able to read what the annotations of an Ingress or a Gateway ask for.
  symptom: No Certificate appears; at most the object gets a BadConfig event
  kinds: [Ingress]
  imports: [acme, cert-manager, certificate-annotations, certificates, ingress, issuers, meta, secret-sources]
  let:
    annotations: meta.annotations(object)
    issuerTitle: issuers.wantedTitle(object)
    table: certificateAnnotations.certManagerAnnotations
    keys: meta.annotationKeys(object).filter(key, key in table)
    strays: meta.annotationKeys(object).filter(key, !(key in table) && certificateAnnotations.isCertManagerLike(key))
    withClusterIssuer: >-
      keys.filter(key, key in [certificates.issuerKey, 'cert-manager.io/issuer-kind', 'cert-manager.io/issuer-group'])
    overrides: >-
      keys.filter(key, key in [acme.solverClassKey, acme.solverClassNameKey]
        || (key == acme.editInPlaceKey && acme.editsInPlace(object)))
  when: meta.annotationKeys(object).exists(key, key.contains('cert') || key == certificates.tlsAcmeKey)
  rules:
    - name: misspelt
      action: warn
      kinds: [Ingress, Gateway, ListenerSet]
      for:
        key: strays
      let:
        name: nearest(meta.keyName(key), table.map(other, meta.keyName(other)))
        meant: "(name.value().startsWith('http01-') ? 'acme.' : '') + 'cert-manager.io/' + name.value()"
        since: >-
          key.startsWith('certmanager.k8s.io/') ? ', as it has since 0.11' : ''
      when: >-
        name.hasValue() && !(meant in annotations)
        && !(meant in [certificates.issuerKey, certificates.clusterIssuerKey] && certificates.namesAnIssuer(object))
      field: object.metadata.annotations[key]
      message: cert-manager ignores ${key}${since}.
      fix: Rename it to ${meant}.

    - name: conflicting-issuers
      action: warn
      kinds: [Ingress, Gateway, ListenerSet]
      let:
        extra: withClusterIssuer[0]
      when: certificates.clusterIssuerKey in annotations && withClusterIssuer.size() > 0
      field: object.metadata.annotations[extra]
      message: >-
        cert-manager makes no certificate for an object that has ${extra} beside ${certificates.clusterIssuerKey}.
      fix: >-
        Keep ${certificates.clusterIssuerKey} alone for a ClusterIssuer. For any other kind, use
        ${certificates.issuerKey} instead of it.

    - name: no-issuer
      action: warn
      let:
        problem: >-
          certificates.namesAnIssuer(object) ? 'is empty'
          : 'asks for the default issuer, but no cert-manager runs with --default-issuer-name'
        annotation: certificates.requestKey(object)
        # A configuration file may name the default issuer, and so may a cert-manager that is out of sight.
        mayHaveDefault: >-
          certManager.installed.hasValue() ? certManager.installed.value().hasConfigFile
          : cluster.list('ClusterIssuer').size() + cluster.list('Issuer', request.namespace).size() > 0
        lacksSecret: >-
          ingress.tlsEntries(object)
            .exists(entry, has(entry.secretName) && secretSources.isMissing(request.namespace + '/' + entry.secretName))
        needsDefault: certificates.areAskedFor(object) && strays.size() == 0 && issuers.wantedBy(object).name == ''
      when: >-
        certificates.namesAnIssuer(object) ? certificates.ownIssuerRef(object).name == ''
        : needsDefault && !mayHaveDefault && lacksSecret
      field: object.metadata.annotations[annotation]
      message: ${annotation} ${problem}, so no certificate is made.
      fix: 'Name the issuer, as in "${certificates.clusterIssuerKey}: letsencrypt".'

    - name: invalid-value
      action: warn
      kinds: [Ingress, Gateway, ListenerSet]
      for:
        annotation: 'certificates.areAskedFor(object) ? keys : []'
      let:
        written: annotations[annotation]
        wants: certificateAnnotations.valueWanted(object, annotation, written)
        days: written.find('^[1-9][0-9]{0,3}d$').replace('d', '')
        mended: >-
          has(table[annotation].atLeast) && days != '' ? optional.of(string(int(days) * 24) + 'h')
          : table[annotation].?oneOf.orValue([]).findFirst(choice, choice.lowerAscii() == written.lowerAscii())
        outcome: >-
          annotation != acme.editInPlaceKey ? 'cert-manager then makes no certificate.' : 'It is read as false.'
        advice: mended.optMap(v, 'Set it to "' + v + '".').orValue('Correct the value, or remove the annotation.')
      when: wants != ''
      field: object.metadata.annotations[annotation]
      value: ${mended}
      message: ${annotation} is "${written}", but takes ${wants}. ${outcome}
      symptom: No Certificate appears; cert-manager logs "invalid ingress annotation"
      fix: ${advice}

    - name: too-new
      action: warn
      kinds: [Ingress, Gateway, ListenerSet]
      for:
        annotation: keys.filter(key, has(table[key].since))
      let:
        since: table[annotation].since
      when: certManager.version != '' && !inVersions(certManager.version, since + '..')
      field: object.metadata.annotations[annotation]
      message: ${annotation} needs cert-manager ${since} or later, so ${certManager.version} ignores it.
      symptom: The annotation has no effect
      fix: Upgrade cert-manager, or write a Certificate with that setting.

    - name: conflicting-solver-overrides
      action: warn
      let:
        annotationsText: overrides.join(' and ')
      when: overrides.size() > 1
      field: object.metadata.annotations[overrides[1]]
      message: ${annotationsText} each decide which Ingress answers the challenge, and cert-manager takes only one.
      symptom: The Order gets no Challenge
      fix: Keep one of them.

    - name: class-override-clash
      action: warn
      when: >-
        overrides == [acme.solverClassKey] && inVersions(certManager.version, '1.12.0..1.19.6')
        && acme.ingressSolvers(object).exists(solver, has(solver.http01.ingress.ingressClassName))
      field: object.metadata.annotations[acme.solverClassKey]
      message: >-
        cert-manager ${certManager.version} adds this class to the ingressClassName that the solver of ${issuerTitle}
        has, and then refuses to have both.
      symptom: '"the fields ingressClassName and class cannot be set at the same time"'
      fix: >-
        Remove the annotation, write class in place of ingressClassName in the solver, or upgrade cert-manager to 1.20.
