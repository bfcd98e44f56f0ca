apiVersion: portcullis/v1
kind: Policy
metadata:
  name: issuer-in-use
spec:
  summary: An issuer must be what the Ingresses and Certificates that name it need.
  kinds: [Issuer, ClusterIssuer]
  imports: [acme, issuers, meta]
  let:
    ownName: meta.name(object)
    otherKind: "object.kind == 'Issuer' ? 'ClusterIssuer' : 'Issuer'"
    key: issuers.userKey(object.kind, request.namespace, ownName)
  rules:
    - name: wanted-as-other-kind
      action: warn
      let:
        wanted: "{'name': ownName, 'kind': otherKind, 'group': 'cert-manager.io'}"
        waiting: >-
          cluster.seen('issuers.usersByKindAndName', otherKind + '/' + ownName)
            .findFirst(user, (object.kind == 'ClusterIssuer' || user.namespace == request.namespace)
              && !issuers.named(wanted, user.namespace).hasValue())
        user: waiting.value()
      # If something uses it as it is, the fault lies with the others, which have findings of their own.
      when: waiting.hasValue() && cluster.seen('issuers.users', key).size() == 0
      field: object.kind
      message: ${user.title} waits for the ${otherKind} ${ownName}, and this ${object.kind} does not count as that.
      symptom: The CertificateRequest says 'Referenced "Issuer" not found' or 'Referenced "ClusterIssuer" not found'
      fix: 'Write "kind: ${otherKind}" here, or make ${user.title} ask for the ${object.kind}.'
    - name: wildcard-needs-dns
      action: warn
      let:
        stranded: >-
          cluster.seen('issuers.wildcardUsers', key)
            .map(user, user.wildcards.filter(name, !acme.solverFor(acme.solvers(object), name, user.labels).hasValue())
                .map(name, user.title + ' needs the wildcard ' + name)).flatten()
        first: stranded[0]
      when: acme.isUsed(object) && acme.solvers(object).size() > 0 && stranded.size() > 0
      field: object.spec.acme.solvers
      message: ${first}, which only DNS-01 can prove, and this issuer has no dns01 solver for it.
      symptom: The Order stays pending with "no configured challenge solvers can be used for this challenge"
      fix: Add a dns01 solver for the wildcard's zone, or replace the wildcard with a list of its hosts.
    - name: refused-name
      action: warn
      let:
        users: cluster.seen('issuers.refusedUsers', key)
        user: users[0]
      # Once the issuer is there, the fault is the user's alone.
      when: >-
        request.operation == 'CREATE' && request.origin != 'stored' && acme.isUsed(object)
        && acme.usesLetsEncrypt(object) && users.size() > 0
      field: object.spec.acme.server
      message: ${user.title} waits for this issuer, but Let's Encrypt will not certify ${user.refusal}.
      symptom: The Order fails with "urn:ietf:params:acme:error:rejectedIdentifier"
      fix: Give ${user.title} a public name that you own. For private names, use a CA issuer.
