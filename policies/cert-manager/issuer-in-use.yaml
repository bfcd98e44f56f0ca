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
    otherKind: issuers.otherKindOf(object.kind)
    key: issuers.userKey(object.kind, request.namespace, ownName)
  rules:
    - name: wanted-as-other-kind
      action: warn
      let:
        # If something uses it as it is, the fault lies with the others, which have findings of their own.
        isUnused: cluster.seen('issuers.users', key).size() == 0
        askers: cluster.seen('issuers.usersOfOtherKind', key)
        withoutIssuer: >-
          atMost(askers, 30000, 'users of an Issuer of this name')
            .findFirst(user, !cluster.get('Issuer', user.namespace, ownName).hasValue())
        waiting: >-
          object.kind == 'ClusterIssuer' ? withoutIssuer
          : askers.size() > 0 && !cluster.get('ClusterIssuer', ownName).hasValue() ? askers.first()
          : optional.none()
        ingressOrCertificate: waiting.value().title
      when: isUnused && waiting.hasValue()
      field: object.kind
      message: >-
        ${ingressOrCertificate} waits for the ${otherKind} ${ownName}, and this ${object.kind} does not count as that.
      symptom: The CertificateRequest says 'Referenced "Issuer" not found' or 'Referenced "ClusterIssuer" not found'
      fix: 'Write "kind: ${otherKind}" here, or make ${ingressOrCertificate} ask for the ${object.kind}.'

    - name: wildcard-needs-dns
      action: warn
      let:
        solvers: acme.solvers(object)
        takesAll: solvers.exists(solver, has(solver.dns01) && !has(solver.selector))
        # Each user costs about 30 steps, and 3 more for each solver.
        users: atMost(cluster.seen('issuers.wildcardUsers', key), 200000 / (10 + size(solvers)), 'users of wildcards')
        stranded: users.findFirst(u, u.wildcards.exists(name, !acmeSolverFor(solvers, name, u.labels).hasValue()))
        user: stranded.value()
        ingressOrCertificate: user.title
        wildcard: user.wildcards.findFirst(name, !acmeSolverFor(solvers, name, user.labels).hasValue()).value()
      when: acme.isUsed(object) && solvers.size() > 0 && !takesAll && stranded.hasValue()
      field: object.spec.acme.solvers
      message: >-
        ${ingressOrCertificate} needs the wildcard ${wildcard}, which only DNS-01 can prove, and this issuer has no
        dns01 solver for it.
      symptom: The Order stays pending with "no configured challenge solvers can be used for this challenge"
      fix: Add a dns01 solver for the wildcard's zone, or replace the wildcard with a list of its hosts.

    - name: refused-name
      action: warn
      let:
        users: cluster.seen('issuers.refusedUsers', key)
        ingressOrCertificate: users[0].title
        refusal: users[0].refusal
      # Once the issuer is there, the fault is the user's alone.
      when: >-
        request.operation == 'CREATE' && request.origin != 'stored' && acme.isUsed(object)
        && acme.usesLetsEncrypt(object) && users.size() > 0
      field: object.spec.acme.server
      message: ${ingressOrCertificate} waits for this issuer, but Let's Encrypt will not certify ${refusal}.
      symptom: The Order fails with "urn:ietf:params:acme:error:rejectedIdentifier"
      fix: Give ${ingressOrCertificate} a public name that you own. For private names, use a CA issuer.
