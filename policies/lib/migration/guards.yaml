apiVersion: portcullis/v1
kind: Library
metadata:
  name: guards
spec:
  summary: >-
    What protects a route in each proxy. A guard is {cause, controls}: it provides one of those controls, and `any`
    may be every one.
  imports: [gateways, meta, traefik]
  # prettier-ignore
  exports:
    [guardFields, inNamespaces, isMissingName, ofBackends, ofBalancer, ofEntryPoints, ofRule, ofTraefikNames,
     onListeners]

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
    IngressClassParams: { group: elbv2.k8s.aws, version: v1beta1, plural: ingressclassparams, scope: Cluster }
    LoadBalancerConfiguration:
      { group: gateway.k8s.aws, version: v1beta1, plural: loadbalancerconfigurations, scope: Namespaced }

  data:
    # A pattern for the names of Services that check requests themselves, and pass them on.
    guardingServices: ingress-nginx|nginx-ingress|oauth|outpost|pomerium|oathkeeper
    # The kinds that hold for all the Gateways and Ingresses of a proxy, with a word in its controller's name.
    classWideKinds: { CiliumGatewayClassConfig: cilium, IngressClassParams: alb, LoadBalancerConfiguration: alb }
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
      ClientTrafficPolicy: { tls.clientValidation: [client-certificate], connection.connectionLimit: [rate-limit] }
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
      Service: { loadBalancerSourceRanges: [source-range, source-denylist] }
      IngressClassParams:
        inboundCIDRs: [source-range, source-denylist]
        prefixListsIDs: [source-range, source-denylist]
        wafv2AclArn: [source-range, source-denylist, rate-limit, firewall]
      LoadBalancerConfiguration:
        sourceRanges: [source-range, source-denylist]
        securityGroups: [source-range, source-denylist]
        wafV2: [source-range, source-denylist, rate-limit, firewall]
      GCPBackendPolicy:
        default.iap: [external-auth]
        default.securityPolicy: [source-range, source-denylist, rate-limit, firewall]

  functions:
    # The keys of an object's spec and of the maps in it, unless they switch something off. A rule for addresses
    # counts by its action.
    fieldsOf:
      args: [object]
      let:
        spec: dyn(object).?spec.orValue({})
        inner: spec.map(key, type(spec[key]) == map, spec[key].map(name, key + '.' + name)).flatten()
        forAddresses: >-
          spec.?authorization.rules.orValue([]).filter(rule, rule.?principal.clientCIDRs.hasValue()
            && !(rule.?action.orValue('') == 'Allow' && spec.authorization.?defaultAction.orValue('') == 'Allow'))
        outer: spec.filter(key, !(key + '.disable' in inner))
      return: outer + inner + forAddresses.map(rule, 'authorization.' + rule.?action.orValue(''))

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
        + ofBackends(rule.?backendRefs.orValue([]))

    # The guard that some backends are, each with its `name`, if all are guardingServices.
    ofBackends:
      args: [backends]
      return: >-
        backends.size() > 0 && backends.all(one, one.?name.orValue('').matches(guardingServices))
        ? unseen('Service ' + backends[0].name) : []

    ofName:
      args: [name]
      return: cluster.seen('byName', name)[?0].orValue(unseen(name))

    # The guards of Traefik's Middlewares or TLSOptions, given as NAMESPACE-NAME@kubernetescrd with commas between.
    ofTraefikNames:
      args: [kind, names]
      return: names.split(',').map(name, name.trim() != '', ofName(kind + ' ' + name.trim())).flatten()

    # Whether there is no Middleware of a name as an Ingress gives it. One of another provider may exist.
    isMissingName:
      args: [name]
      return: >-
        (name.endsWith('@kubernetescrd') || !name.contains('@')) && cluster.find('middlewareNames', name).size() == 0

    traefikName:
      args: [object]
      return: (meta.namespaceOf(object) + '-' + meta.name(object)).replace('.', '-') + '@kubernetescrd'

    # The guards of the Service in front of a Gateway, by its title, or in front of 'Traefik'.
    ofBalancer:
      args: [title]
      return: cluster.seen('balancers', title).flatten()

    # The guards that a Traefik puts before all its routes.
    ofEntryPoints:
      args: [server]
      return: >-
        ofTraefikNames('Middleware', traefik.optionsEndingIn(server, '.http.middlewares'))
        + ofTraefikNames('TLSOption', traefik.optionsEndingIn(server, '.http.tls.options'))
        + cluster.seen('byName', 'TLSOption default').flatten() + ofBalancer('Traefik')

    # Files that are checked alone show all that there is to see. A cluster must have been read.
    policiesOn:
      args: [keys, request]
      return: >-
        keys.map(key, request.origin == 'file' ? cluster.seen('byTarget', key) : cluster.find('byTarget', key))
          .flatten()

    # The guards that a proxy has for all its routes, or for those of some namespaces, given its controller's name.
    inNamespaces:
      args: [controller, namespaces, request]
      let:
        keys: >-
          controller.contains('istio') ? (namespaces + ['istio-system']).distinct().map(ns, 'Istio ' + ns)
          : classWideKinds.map(kind, controller.contains(classWideKinds[kind]), kind)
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
        + inNamespaces(gateways.controllerOf(parent), namespaces, request) + ofBalancer(gateways.title(gateway))
        + (hasPlugins ? unseen('the annotation konghq.com/plugins') : [])

  indexes:
    # The guards of a filter, by its title. Traefik's also go by their kind and Traefik's name for them.
    byName:
      kinds: [Middleware, TLSOption, AuthenticationFilter, HTTPRouteFilter, TrafficPolicy]
      let:
        isDefault: object.kind == 'TLSOption' && meta.name(object) == 'default'
      keys: "[gateways.title(object), object.kind + ' ' + (isDefault ? 'default' : traefikName(object))]"
      value: guardsIn(object)

    middlewareNames:
      kinds: [Middleware]
      keys: traefikName(object)
      value: 'true'

    balancers:
      kinds: [Service]
      let:
        labels: meta.labels(object)
        gateway: labels[?'gateway.networking.k8s.io/gateway-name'].or(labels[?'io.cilium.gateway/owning-gateway'])
        envoy: "'gateway.envoyproxy.io/owning-gateway-'"
      when: object.?spec.loadBalancerSourceRanges.orValue(['0.0.0.0/0']).all(range, range != '0.0.0.0/0')
      keys: >-
        [?gateway.optMap(name, 'Gateway ' + meta.namespaceOf(object) + '/' + name),
          ?labels[?envoy + 'name'].optMap(name, 'Gateway ' + labels[?envoy + 'namespace'].orValue('') + '/' + name)]
        + (meta.name(object).contains('traefik') ? ['Traefik'] : [])
      value: guardsIn(object)

    # Policies by the title of each target, with its section. In Envoy Gateway a route's `replaces` the Gateway's.
    byTarget:
      # prettier-ignore
      kinds:
        [SecurityPolicy, ClientTrafficPolicy, BackendTrafficPolicy, EnvoyExtensionPolicy, AuthorizationPolicy,
         EnvoyFilter, RateLimitPolicy, SnippetsPolicy, WAFPolicy, TrafficPolicy, CiliumGatewayClassConfig,
         GCPBackendPolicy, IngressClassParams, LoadBalancerConfiguration]
      let:
        spec: dyn(object).?spec.orValue({})
        ns: meta.namespaceOf(object)
        targets: spec.?targetRefs.orValue([]) + [?spec.?targetRef]
        selectors: spec.?targetSelectors.orValue([])
        named: >-
          targets.map(target, gateways.targetTitle(referenceTarget(object, target, '', ''))
            + target.?sectionName.optMap(section, ' ' + section).orValue(''))
        pods: spec.?selector.matchLabels.or(spec.?workloadSelector.labels).orValue({})
        # Istio selects pods. Those of an application are taken to be named like their Service.
        ofIstio: >-
          pods.size() == 0 || pods.exists(key, (key + string(pods[key])).matches('gateway|istio')) ? ['Istio ' + ns]
          : pods.map(key, 'Service ' + ns + '/' + string(pods[key]))
      keys: >-
        object.kind in classWideKinds ? [object.kind]
        : object.apiVersion.contains('istio.io') && targets.size() == 0 ? ofIstio
        : named + selectors.map(selector, selector.?kind.orValue('') + ' in ' + ns)
      value:
        kind: object.kind
        guards: guardsIn(object)
        selectors: selectors
        replaces: object.apiVersion.startsWith('gateway.envoyproxy.io') && !has(spec.mergeType)
