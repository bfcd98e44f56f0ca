apiVersion: portcullis/v1
kind: Policy
metadata:
  name: renewal-in-use
spec:
  summary: A controller or an Ingress must stay while the renewal of a certificate depends on it.
  description: The certificate works until it expires, so the fault shows weeks after the deletion.
  symptom: '"NET::ERR_CERT_DATE_INVALID" up to 90 days later'
  operations: [DELETE]
  controllerMade: spare
  imports: [acme, certificates, controllers, gateways, meta, neighbours, renewals, unserved]
  rules:
    - name: last-controller
      action: warn
      kinds: [Deployment, DaemonSet, StatefulSet]
      mirroredBy: [acme-solver-class/unserved-class]
      for:
        found: controllers.containers(object)
      let:
        controller: controllers.summary(object, found)
        needed: >-
          renewals.throughIngresses.findFirst(one, !has(one.solver.http01.ingress.name)
            && unserved.restsOn(controller, acme.solverRoute(one.issuer, one.solver))
            && renewals.userOf(one, '').hasValue())
        issuerTitle: needed.value().issuer.kind + ' ' + meta.name(needed.value().issuer)
        user: renewals.userOf(needed.value(), '').value().title
      when: '!controller.stopped && needed.hasValue()'
      field: found.container.image
      message: ${issuerTitle} renews the certificate of ${user} through this controller, and no other serves its solver.
      fix: First give that solver the new class, or a gatewayHTTPRoute, and see one renewal succeed.

    - name: owned-certificate
      action: warn
      kinds: [Ingress]
      mirroredBy: [gateway-certificate/unusable, tls-secret/missing]
      for:
        entry: certificates.completeTlsEntries(object)
      let:
        id: request.namespace + '/' + entry.secretName
        writers: cluster.seen('certificates.bySecret', id)
        isOwner: >-
          writers.size() > 0 ? writers.all(one, one.ingress == request.name) : certificates.areAskedFor(object)
        sharers: cluster.seen('neighbours.byTlsSecret', id)
        users: >-
          cluster.seen('gateways.bySecret', id).map(one, gateways.title(one)) + sharers.map(n, 'Ingress ' + n.id)
        hasHeir: cluster.seen('certificates.gatewaysBySecret', id).size() > 0 || sharers.exists(n, n.issuer != null)
        keepsDependents: dyn(request).?options.propagationPolicy == optional.of('Orphan')
      when: users.size() > 0 && isOwner && !hasHeir && !keepsDependents
      field: entry.secretName
      message: The Certificate for Secret ${id} is deleted with this Ingress, so nothing would renew it for ${users[0]}.
      fix: >-
        First give ${users[0]} the annotation ${certificates.requestKey(object)}, or keep the Certificate by
        deleting with --cascade=orphan.

    - name: solver-ingress
      action: warn
      kinds: [Ingress]
      let:
        needed: >-
          renewals.throughIngresses.findFirst(one, one.solver.http01.ingress.?name == optional.of(request.name)
            && renewals.userOf(one, request.namespace).hasValue())
        issuerTitle: needed.value().issuer.kind + ' ' + meta.name(needed.value().issuer)
        user: renewals.userOf(needed.value(), request.namespace).value().title
      when: needed.hasValue()
      field: object.metadata.name
      message: ${issuerTitle} renews the certificate of ${user} by adding a path to this Ingress.
      fix: First give that solver an ingressClassName or a gatewayHTTPRoute in place of the name.
