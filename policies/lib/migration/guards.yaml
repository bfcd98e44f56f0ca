apiVersion: portcullis/v1
kind: Library
metadata:
  name: guards
spec:
  summary: >-
    What protects a route in each proxy. A guard is {cause, controls}: it provides one of those controls, and `any`
    may be every one.
  imports: [gateways, meta, traefik]
  exports: [guardFields, inNamespaces, ofEntryPoints, ofRule, ofTraefikNames, onListeners]

  kinds:
    TLSOption: { group: traefik.io, version: v1alpha1, plural: tlsoptions, scope: Namespaced }
    TLSStore: { group: traefik.io, version: v1alpha1, plural: tlsstores, scope: Namespaced }
    SecurityPolicy: { group: gateway.envoyproxy.io, version: v1alpha1, plural: securitypolicies, scope: Namespaced }
    ClientTrafficPolicy:
      { group: gateway.envoyproxy.io, version: v1alpha1, plural: clienttrafficpolicies, scope: Namespaced }
    BackendTrafficPolicy:
      { group: gateway.envoyproxy.io, version: v1alpha1, plural: backendtrafficpolicies, scope: Namespaced }
    EnvoyExtensionPolicy:
      { group: gateway.envoyproxy.io, version: v1alpha1, plural: envoyextensionpolicies, scope: Namespaced }
    AuthorizationPolicy:
      { group: security.istio.io, versions: [v1, v1beta1], plural: authorizationpolicies, scope: Namespaced }
    EnvoyFilter: { group: networking.istio.io, version: v1alpha3, plural: envoyfilters, scope: Namespaced }
    RateLimitPolicy: { group: gateway.nginx.org, version: v1alpha1, plural: ratelimitpolicies, scope: Namespaced }
    WAFPolicy: { group: gateway.nginx.org, version: v1alpha1, plural: wafpolicies, scope: Namespaced }
    SnippetsPolicy: { group: gateway.nginx.org, version: v1alpha1, plural: snippetspolicies, scope: Namespaced }
    TrafficPolicy: { group: gateway.kgateway.dev, version: v1alpha1, plural: trafficpolicies, scope: Namespaced }
    CiliumGatewayClassConfig:
      { group: cilium.io, version: v2alpha1, plural: ciliumgatewayclassconfigs, scope: Namespaced }
    GCPBackendPolicy: { group: networking.gke.io, version: v1, plural: gcpbackendpolicies, scope: Namespaced }

  data:
    # The controls that a field of a kind's spec provides, as fieldsOf names it.
    guardFields:
      Middleware:
        basicAuth: [basic-auth]
        digestAuth: [basic-auth]
        forwardAuth: [external-auth]
        ipAllowList: [source-range]
        ipWhiteList: [source-range]
        rateLimit: [rate-limit]
        inFlightReq: [rate-limit]
        chain: [any]
        plugin: [any]
      TLSOption: { clientAuth: [client-certificate] }
      SecurityPolicy:
        basicAuth: [basic-auth]
        apiKeyAuth: [external-auth]
        extAuth: [external-auth]
        jwt: [external-auth]
        oidc: [external-auth]
        authorization.Allow: [source-range]
        authorization.Deny: [source-denylist]
      ClientTrafficPolicy: { tls.clientValidation: [client-certificate] }
      BackendTrafficPolicy: { rateLimit: [rate-limit] }
      EnvoyExtensionPolicy: { extProc: [any], lua: [any], wasm: [any], dynamicModule: [any] }
      AuthorizationPolicy: { rules: [external-auth, source-range, source-denylist] }
      EnvoyFilter: { configPatches: [rate-limit, firewall] }
      AuthenticationFilter: { basic: [basic-auth], jwt: [external-auth], oidc: [external-auth] }
      RateLimitPolicy: { rateLimit: [rate-limit] }
      WAFPolicy: { type: [firewall] }
      SnippetsPolicy: { snippets: [any] }
      HTTPRouteFilter: {}
      TrafficPolicy:
        basicAuth: [basic-auth]
        apiKeyAuth: [external-auth]
        extAuth: [external-auth]
        jwtAuth: [external-auth]
        oauth2: [external-auth]
        acl: [source-range, source-denylist]
        rbac: [source-range, source-denylist]
        rateLimit: [rate-limit]
        extProc: [any]
      CiliumGatewayClassConfig: { service.loadBalancerSourceRanges: [source-range, source-denylist] }
      GCPBackendPolicy:
        default.iap: [external-auth]
        default.securityPolicy: [source-range, source-denylist, rate-limit, firewall]

  functions:
    # The keys of an object's spec and of the maps in it. A rule for addresses counts by its action.
    fieldsOf:
      args: [object]
      let:
        spec: dyn(object).?spec.orValue({})
        inner: spec.map(key, type(spec[key]) == map, spec[key].map(name, key + '.' + name)).flatten()
        forAddresses: spec.?authorization.rules.orValue([]).filter(rule, rule.?principal.clientCIDRs.hasValue())
      return: spec.map(key, key) + inner + forAddresses.map(rule, 'authorization.' + rule.?action.orValue(''))

    guardsIn:
      args: [object]
      return: >-
        fieldsOf(object).distinct().filter(field, field in guardFields[object.kind])
          .map(field, {'cause': gateways.title(object), 'controls': guardFields[object.kind][field]})

    unseen:
      args: [cause]
      return: "[{'cause': cause, 'controls': ['any']}]"

    # The guards of the filters of a route's rule.
    ofRule:
      args: [route, rule]
      let:
        owners: '[rule] + rule.?backendRefs.orValue([])'
        filters: owners.map(owner, owner.?filters.orValue([])).flatten()
        targets: filters.map(one, has(one.extensionRef), referenceTarget(route, one.extensionRef, '', ''))
      return: >-
        targets.map(target, gateways.targetTitle(target)).map(title, ofName(title)).flatten()
        + filters.map(one, has(one.externalAuth), {'cause': 'an ExternalAuth filter', 'controls': ['external-auth']})

    ofName:
      args: [name]
      return: cluster.seen('byName', name)[?0].orValue(unseen(name))

    # The guards of Traefik's Middlewares or TLSOptions, given as NAMESPACE-NAME@kubernetescrd with commas between.
    ofTraefikNames:
      args: [kind, names]
      return: names.split(',').map(name, name.trim() != '', ofName(kind + ' ' + name.trim())).flatten()

    # The guards that a Traefik puts before all its routes.
    ofEntryPoints:
      args: [server]
      return: >-
        ofTraefikNames('Middleware', traefik.optionsEndingIn(server, '.http.middlewares'))
        + ofTraefikNames('TLSOption', traefik.optionsEndingIn(server, '.http.tls.options'))
        + cluster.seen('byName', 'TLSOption default').flatten()

    # Files that are checked alone show all that there is to see. A cluster must have been read.
    policiesOn:
      args: [keys, request]
      return: >-
        keys.map(key, request.origin == 'file' ? cluster.seen('byTarget', key) : cluster.find('byTarget', key))
          .flatten()

    # The guards that a mesh or a network plugin has for whole namespaces, if its name is in a controller's.
    inNamespaces:
      args: [controller, namespaces, request]
      let:
        keys: >-
          controller.contains('istio') ? (namespaces + ['istio-system']).distinct().map(ns, 'Istio ' + ns)
          : controller.contains('cilium') ? ['Cilium'] : []
      return: policiesOn(keys, request).map(policy, policy.guards).flatten()

    # The guards of the policies that are attached to a route's rule, its backends, or some listeners of its parent.
    onListeners:
      args: [route, rule, parent, listeners, request]
      let:
        title: gateways.title(route)
        gateway: gateways.gatewayOf(parent).orValue(parent)
        backends: >-
          rule.?backendRefs.orValue([]).map(one, gateways.targetTitle(referenceTarget(route, one, 'Service', '')))
        selecting: >-
          policiesOn([route.kind + ' in ' + meta.namespaceOf(route)], request)
            .filter(policy, policy.selectors.exists(selector, matchesSelector(selector, meta.labels(route))))
        own: policiesOn([title, title + ' ' + rule.?name.orValue('')] + backends, request) + selecting
        parentKeys: >-
          [gateways.title(gateway), gateways.title(parent), 'Gateway in ' + meta.namespaceOf(gateway)].distinct()
          + listeners.map(listener, gateways.title(parent) + ' ' + listener.name)
        inherited: >-
          policiesOn(parentKeys, request).filter(policy, !own.exists(one, one.kind == policy.kind && one.replaces))
        namespaces: '[meta.namespaceOf(route), meta.namespaceOf(gateway)]'
        hasPlugins: "'konghq.com/plugins' in meta.annotations(route)"
      return: >-
        (own + inherited).map(policy, policy.guards).flatten()
        + inNamespaces(gateways.controllerOf(parent), namespaces, request)
        + (hasPlugins ? unseen('the annotation konghq.com/plugins') : [])

  indexes:
    # The guards of a filter, by its title. Traefik's also go by their kind and Traefik's name for them.
    byName:
      kinds: [Middleware, TLSOption, AuthenticationFilter, HTTPRouteFilter, TrafficPolicy]
      let:
        isDefault: object.kind == 'TLSOption' && meta.name(object) == 'default'
        own: meta.namespaceOf(object) + '-' + meta.name(object) + '@kubernetescrd'
      keys: "[gateways.title(object), object.kind + ' ' + (isDefault ? 'default' : own)]"
      value: guardsIn(object)

    # Policies by the title of each target, with its section. In Envoy Gateway a route's `replaces` the Gateway's.
    byTarget:
      # prettier-ignore
      kinds:
        [SecurityPolicy, ClientTrafficPolicy, BackendTrafficPolicy, EnvoyExtensionPolicy, AuthorizationPolicy,
         EnvoyFilter, RateLimitPolicy, SnippetsPolicy, WAFPolicy, TrafficPolicy, CiliumGatewayClassConfig,
         GCPBackendPolicy]
      let:
        spec: dyn(object).?spec.orValue({})
        ns: meta.namespaceOf(object)
        targets: spec.?targetRefs.orValue([]) + [?spec.?targetRef]
        selectors: spec.?targetSelectors.orValue([])
        named: >-
          targets.map(target, gateways.targetTitle(referenceTarget(object, target, '', ''))
            + target.?sectionName.optMap(section, ' ' + section).orValue(''))
      keys: >-
        object.kind == 'CiliumGatewayClassConfig' ? ['Cilium']
        : object.apiVersion.contains('istio.io') && targets.size() == 0 ? ['Istio ' + ns]
        : named + selectors.map(selector, selector.?kind.orValue('') + ' in ' + ns)
      value:
        kind: object.kind
        guards: guardsIn(object)
        selectors: selectors
        replaces: object.apiVersion.startsWith('gateway.envoyproxy.io') && !has(spec.mergeType)
