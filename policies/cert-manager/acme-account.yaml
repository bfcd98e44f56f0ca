apiVersion: portcullis/v1
kind: Policy
metadata:
  name: acme-account
spec:
  summary: An issuer for Let's Encrypt needs its current address, a real e-mail domain and a solver.
  kinds: [Issuer, ClusterIssuer]
  imports: [acme, lets-encrypt]
  let:
    server: object.?spec.acme.server.orValue('')
    current: "letsEncrypt.retiredAcmeServers[?(server.endsWith('/') ? server.substring(0, server.size() - 1) : server)]"
    email: object.?spec.acme.email.orValue('')
    domain: email.substring(email.lastIndexOf('@') + 1).lowerAscii()
    isPlain: email.matches(r'^[^@\s<>]+@[A-Za-z0-9.-]+$')
    isPrivate: "!domain.contains('.') || domain.split('.').last().value() in letsEncrypt.privateSuffixes"
    objection: >-
      !isPlain ? 'it is not one plain address'
      : domain in letsEncrypt.exampleDomains ? domain + ' is reserved for examples'
      : isPrivate ? domain + ' is not a public domain'
      : ''
  rules:
    - name: retired-server
      action: deny
      let:
        currentServer: current.value()
      when: current.hasValue()
      field: object.spec.acme.server
      value: ${current}
      consequence: would never become Ready
      message: ${server} speaks ACME v1, which Let's Encrypt has switched off and cert-manager does not support.
      symptom: '"Your ACME server URL is set to a v1 endpoint"'
      fix: 'Write "server: ${currentServer}".'

    - name: wrong-server
      action: warn
      let:
        meant: "letsEncrypt.letsEncryptDirectories[server.contains('staging') ? 'staging' : 'production']"
      when: >-
        server.matches('^[a-z:/]*[a-z0-9.-]*[.]letsencrypt[.]org(/|$)') && !current.hasValue()
        && !(server in [meant, meant + '/'])
      field: object.spec.acme.server
      value: ${meant}
      message: ${server} is not the address of Let's Encrypt's directory.
      symptom: The issuer never becomes Ready, with "Failed to register ACME account"
      fix: 'Write "server: ${meant}".'

    - name: refused-email
      action: warn
      when: server.contains('.api.letsencrypt.org/') && email != '' && objection != ''
      field: object.spec.acme.email
      message: "Let's Encrypt refuses the address ${email}: ${objection}."
      symptom: >-
        The issuer never becomes Ready: "Failed to register ACME account" with
        "urn:ietf:params:acme:error:invalidContact" or "contact email has forbidden domain"
      fix: Use an address of your own, or remove email; it is optional.

    - name: no-solvers
      action: warn
      let:
        suggestedClass: known(acme.likeliestClass(object)).orValue('nginx')
      when: >-
        acme.isUsed(object) && acme.usesLetsEncrypt(object) && acme.solvers(object).size() == 0 && !current.hasValue()
      field: object.spec.acme.solvers
      message: This issuer has no solvers, so it cannot prove any name to Let's Encrypt.
      symptom: The Order stays pending with "no configured challenge solvers can be used for this challenge"
      fix: 'Add under spec.acme: solvers: [{http01: {ingress: {${acme.solverClassField}: ${suggestedClass}}}}]'
