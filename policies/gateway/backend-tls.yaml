apiVersion: portcullis/v1
kind: Policy
metadata:
  name: backend-tls
spec:
  summary: A BackendTLSPolicy needs its Service, its CA, and a hostname that the backend's certificate has.
  kinds: [BackendTLSPolicy]
  imports: [backend-tls, gateways, services, wording]
  let:
    targetRefs: backendTls.targetRefs(object)
  rules:
    - name: missing-target
      action: warn
      for:
        reference: targetRefs
      let:
        ns: referenceTarget(object, reference, 'Service', '').namespace
        found: services.named(ns, reference.name)
        portNames: found.value().ports.map(p, p.?name).unwrapOpt()
        problem: >-
          !found.hasValue()
          ? 'There is no Service ' + reference.name + ' in namespace ' + ns + '.' + services.hint(ns, reference.name)
          : 'Service ' + reference.name + ' has no port named ' + reference.sectionName + '. Its ports: '
          + services.portsTitle(found.value()) + '.'
        advice: >-
          !found.hasValue() ? "Correct the name. A policy must be in its Service's namespace."
          : "Write a port's name, not its number, or remove sectionName to cover every port."
      when: '!found.hasValue() || (has(reference.sectionName) && !(reference.sectionName in portNames))'
      field: 'found.hasValue() ? reference.sectionName : reference.name'
      message: ${problem}
      symptom: The backend gets plain HTTP, and answers 400 "Client sent an HTTP request to an HTTPS server"
      fix: ${advice}

    - name: unusable-ca
      action: warn
      for:
        reference: backendTls.caRefs(object)
      let:
        target: referenceTarget(object, reference, 'ConfigMap', '')
        targetTitle: gateways.targetTitle(target)
        problem: backendTls.caProblem(target)
      when: problem != ''
      field: reference.name
      message: ${targetTitle} ${problem}, so the backend's certificate cannot be checked.
      symptom: 500 or 503; the policy's status says InvalidCACertificateRef or NoValidCACertificate
      fix: >-
        Put the CA under the key ca.crt: kubectl -n ${target.namespace} create configmap ${target.name}
        --from-file=ca.crt=FILE

    - name: target-taken
      action: warn
      for:
        reference: targetRefs
      let:
        holder: >-
          cluster.seen('backendTls.byTarget', backendTls.targetKey(object, reference))
            .findFirst(other, isSenior(other, object))
        holderTitle: gateways.title(holder.value())
      when: holder.hasValue()
      field: reference
      message: ${holderTitle} already has this target, and comes first, so this policy is ignored there.
      symptom: The policy's status says Accepted=False with Conflicted
      fix: Change that policy instead, or give each a sectionName of its own.

    - name: other-name
      action: warn
      for:
        reference: 'object.?spec.validation.subjectAltNames.hasValue() ? [] : targetRefs'
      let:
        host: object.spec.validation.hostname
        own: cluster.seen('backendTls.certificatesByService', request.namespace + '/' + reference.name)
        names: wording.namesTitle(own[0].names)
      when: >-
        object.?spec.validation.hostname.hasValue() && own.size() > 0 && !own.exists(one, coversHost(one.names, host))
      field: object.spec.validation.hostname
      message: The backend must prove the name ${host}, but its Certificate ${own[0].name} is for ${names}.
      symptom: 500 or 503; the proxy logs "certificate is valid for" other names, or "CERTIFICATE_VERIFY_FAILED"
      fix: 'Write "hostname: ${own[0].names[0]}", or add ${host} to the Certificate.'
