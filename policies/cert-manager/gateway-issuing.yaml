apiVersion: portcullis/v1
kind: Policy
metadata:
  name: gateway-issuing
spec:
  summary: cert-manager must be told to read Gateways, and certifies only listeners with a hostname.
  description: It takes the names from the listeners, never from the routes, and the Secrets must be in their namespace.
  symptom: No Certificate appears; at most the Gateway gets a BadConfig event, "Skipped a listener block"
  kinds: [Gateway, ListenerSet]
  imports: [cert-manager, certificates, gateways, meta, secret-sources]
  let:
    asks: certificates.namesAnIssuer(object)
    annotation: certificates.requestKey(object)
    issued: certificates.issuedListeners(object)
    issuedSecrets: issued.map(listener, listener.tls.certificateRefs.map(reference, reference.name)).flatten()
  when: asks || certificates.tlsAcmeKey in meta.annotations(object)
  rules:
    - name: not-enabled
      action: warn
      let:
        installed: certManager.installed.value()
        advice: >-
          object.kind == 'ListenerSet'
          ? 'From 1.20, start it with --enable-gateway-api, --enable-gateway-api-listenerset and '
            + '--feature-gates=ListenerSets=true.'
          : inVersions(installed.version, '..1.14')
          ? 'Start it with --feature-gates=ExperimentalGatewayAPISupport=true.'
          : 'Start it with --enable-gateway-api. In its chart: config.enableGatewayAPI=true'
      when: asks && certManager.ignores(object.kind)
      field: object.metadata.annotations[annotation]
      message: >-
        The cert-manager in namespace ${installed.namespace} is not told to read ${object.kind}s, so it ignores this.
      symptom: No Certificate appears, and nothing says why
      fix: ${advice}

    - name: no-tls-listener
      action: warn
      when: asks && !gateways.listeners(object).exists(one, one.?protocol.orValue('') in ['HTTPS', 'TLS'])
      field: object.spec.listeners
      message: >-
        ${annotation} has no effect, because no listener here is for HTTPS. Routes and ListenerSets do not inherit it.
      symptom: No Certificate appears, and nothing says why
      fix: >-
        Add the listener {name: https, protocol: HTTPS, port: 443, hostname: HOST, tls: {certificateRefs: [{name:
        ${request.name}-tls}]}}

    - name: skipped-listener
      action: warn
      for:
        listener: 'asks ? certificates.tlsListeners(object).filter(one, !(one in issued)) : []'
      let:
        references: gateways.certificateRefs(listener).map(one, referenceTarget(object, one, 'Secret', ''))
        ids: references.filter(one, !(one.name in issuedSecrets)).map(one, one.namespace + '/' + one.name)
        # Beside issued listeners, this is the way to bring a Secret that cert-manager should leave alone.
        isLeftWithout: >-
          issued.size() == 0 ? !ids.exists(id, cluster.seen('certificates.bySecret', id).size() > 0)
          : ids.exists(id, secretSources.isMissing(id))
        cause: >-
          !has(listener.hostname) ? 'has no hostname. It does not look at the routes'
          : references.size() == 0 ? 'has no certificateRefs'
          : 'names a Secret in another namespace, which no ReferenceGrant changes'
        advice: >-
          !has(listener.hostname) ? 'Add "hostname: HOST", with a listener for each host, or write a Certificate.'
          : references.size() == 0 ? 'Add "certificateRefs: [{name: ' + request.name + '-tls}]" under its tls.'
          : 'Remove the namespace, or write a Certificate in that namespace.'
      when: has(listener.tls) && isLeftWithout
      field: 'has(listener.hostname) ? listener.tls.certificateRefs : listener.hostname'
      message: cert-manager skips listener ${listener.name}, which ${cause}.
      fix: ${advice}

    - name: tls-acme
      action: warn
      when: '!asks && meta.isTrue(meta.annotations(object)[certificates.tlsAcmeKey])'
      field: object.metadata.annotations[annotation]
      message: cert-manager reads ${annotation} only on an Ingress.
      symptom: No Certificate appears, and nothing says why
      fix: 'Name the issuer, as in "${certificates.clusterIssuerKey}: letsencrypt".'

    - name: on-route
      action: warn
      kinds: [HTTPRoute, GRPCRoute, TLSRoute]
      field: object.metadata.annotations[annotation]
      message: cert-manager does not read routes, so ${annotation} has no effect here.
      symptom: No Certificate appears, and nothing says why
      fix: Move it to the Gateway, and give that an HTTPS listener for each hostname.
