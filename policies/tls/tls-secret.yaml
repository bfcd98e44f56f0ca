apiVersion: portcullis/v1
kind: Policy
metadata:
  name: tls-secret
spec:
  summary: The Secret of a tls entry must be in the namespace of the Ingress, or be about to be made there.
  description: >-
    A Secret that cert-manager, an ExternalSecret, a SealedSecret or a SecretProviderClass will create is not missing.
    Nor is one for which the controller's default certificate stands in.
  symptom: >-
    Browsers get the "Kubernetes Ingress Controller Fake Certificate"; the controller logs "Error getting SSL
    certificate" and "was not found. Using default certificate"
  kinds: [Ingress]
  imports: [annotations, certificates, ingress, meta, secret-sources, secrets, tls, wording]
  for:
    entry: 'tls.nginxEndsTls(object) && !tls.mayBeIssued(object) ? tlsEntries : []'
  let:
    tlsEntries: ingress.tlsEntries(object)
    name: entry.?secretName.orValue('')
    id: request.namespace + '/' + name
    found: cluster.seen('secrets.byId', id)
    absentKeys: "['tls.crt', 'tls.key'].filter(key, !(key in found[0].keys))"
    hosts: 'entry.?hosts.orValue([]).size() > 0 ? entry.hosts : ingress.hosts(object)'
    isNeeded: '!hosts.all(host, tls.certifiedElsewhere(object, host))'
    isFirstUse: entry == ingress.firstTlsEntryFor(object, name)
  when: name != ''
  rules:
    - name: missing
      action: warn
      let:
        hint: secrets.hint(id)
        advice: secrets.advice(id)
        secretName: meta.keyName(name)
      when: found.size() == 0 && secretSources.isMissing(id) && isFirstUse && isNeeded
      field: entry.secretName
      message: There is no Secret ${name} in namespace ${request.namespace}, and nothing will issue it.${hint}
      fix: >-
        ${advice}: kubectl -n ${request.namespace} create secret tls ${secretName} --cert=FILE --key=FILE. To have
        cert-manager issue it, add the annotation "cert-manager.io/cluster-issuer: ISSUER".
    - name: incomplete
      action: warn
      let:
        keysWanted: absentKeys.join(' and ')
        keysSeen: wording.keysTitle(found[0].keys)
      when: >-
        found.size() > 0 && absentKeys.size() > 0 && cluster.seen('certificates.bySecret', id).size() == 0
        && id != annotations.value(object, 'auth-tls-secret') && isFirstUse && isNeeded
      field: entry.secretName
      message: Secret ${name} lacks ${keysWanted}; it has ${keysSeen}.
      symptom: >-
        Browsers get the "Kubernetes Ingress Controller Fake Certificate"; the controller logs "contains no keypair or
        CA certificate"
      fix: 'Delete it, and run: kubectl -n ${request.namespace} create secret tls ${name} --cert=FILE --key=FILE'
    - name: split-entry
      action: warn
      let:
        withoutSecret: tlsEntries.filter(other, other.?secretName.orValue('') == '')
        orphans: >-
          withoutSecret.map(other, other.?hosts.orValue([])).flatten()
            .filter(host, host in ingress.hostSet(object) && !tls.certifiedElsewhere(object, host))
        hostNames: wording.namesTitle(orphans)
      when: entry.?hosts.orValue([]).size() == 0 && tlsEntries.size() == 2 && orphans.size() > 0
      field: entry.secretName
      message: Secret ${name} is not used for ${hostNames}, which is listed in another tls entry without a Secret.
      symptom: Browsers get the "Kubernetes Ingress Controller Fake Certificate"
      fix: Remove the dash before secretName, so that it joins the entry with the hosts.
