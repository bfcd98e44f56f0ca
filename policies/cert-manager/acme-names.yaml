apiVersion: portcullis/v1
kind: Policy
metadata:
  name: acme-names
spec:
  summary: Every name of a certificate needs a solver that can prove it, and a CA that will sign it.
  symptom: The Order stays pending with "no configured challenge solvers can be used for this challenge"
  kinds: [Ingress, Gateway, ListenerSet, Certificate]
  imports: [acme, certificates, issuers, lets-encrypt, meta, wording]
  let:
    isGateway: object.kind in ['Gateway', 'ListenerSet']
    issuerTitle: issuers.wantedTitle(object)
    unprovable: setOf(acme.unprovableNames(object))
    commonName: >-
      object.kind == 'Certificate' ? object.?spec.commonName.orValue('')
      : meta.annotations(object)[?'cert-manager.io/common-name'].orValue('')
    addresses: "object.kind == 'Certificate' ? object.?spec.ipAddresses.orValue([]) : []"
  when: issuers.wantsBuiltIn(object) && acme.isUsed(object)
  rules:
    - name: wildcard-needs-dns
      action: warn
      replaces: [issuer-in-use/wildcard-needs-dns]
      for:
        names: certificates.nameLists(object)
        name: names.filter(name, name.startsWith('*.') && name in unprovable)
      field: 'isGateway ? certificates.listenerFor(object, name).hostname : name'
      message: The wildcard ${name} can be proved only by DNS-01, and ${issuerTitle} has no dns01 solver for it.
      fix: Replace ${name} with a list of its hosts, or add a dns01 solver for its zone to ${issuerTitle}.

    - name: no-solver
      action: warn
      for:
        names: certificates.nameLists(object)
        name: names.filter(name, !name.startsWith('*.') && name in unprovable)
      let:
        which: "acme.solvers(object).size() == 0 ? 'at all, so it cannot prove' : 'whose selector fits'"
      field: 'isGateway ? certificates.listenerFor(object, name).hostname : name'
      message: ${issuerTitle} has no solver ${which} ${name}.
      fix: >-
        Add a solver without a selector, or put the name's zone in a selector's dnsZones. dnsNames are compared exactly,
        not as patterns.

    - name: refused-name
      action: warn
      replaces: [issuer-in-use/refused-name]
      for:
        names: 'acme.usesLetsEncrypt(object) ? certificates.nameLists(object) + [addresses] : []'
        name: names
      let:
        objection: letsEncrypt.objection(object, name)
      when: objection != ''
      field: 'isGateway ? certificates.listenerFor(object, name).hostname : name'
      message: "Let's Encrypt will not certify ${name}: ${objection}. The whole order fails with it."
      symptom: >-
        "urn:ietf:params:acme:error:rejectedIdentifier" with "Domain name does not end with a valid public suffix
        (TLD)", "Domain name needs at least one dot", "Domain name is an ICANN TLD" or "forbidden by policy"; or "no
        valid A records found"
      fix: Use a public name that you own. For private names, use a CA issuer.

    - name: common-name-not-listed
      action: warn
      let:
        names: wording.namesTitle(certificates.names(object))
        isListed: certificates.lists(object, commonName) || commonName in addresses
      when: commonName != '' && certificates.names(object).size() > 0 && !isListed
      field: >-
        object.kind == 'Certificate' ? object.spec.commonName
        : object.metadata.annotations['cert-manager.io/common-name']
      message: An ACME issuer needs the common name, ${commonName}, to be one of ${names}.
      symptom: '"The CSR PEM requests a commonName that is not present in the list of dnsNames or ipAddresses"'
      fix: Remove the common name, or add ${commonName} to the names.
