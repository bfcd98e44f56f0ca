apiVersion: portcullis/v1
kind: Library
metadata:
  name: successors
spec:
  summary: The proxies that people move to, and what stands in for ingress-nginx's access controls in each.
  imports: [classes, gateways, guards, ingress, meta, nginx, other-controllers, routes, traefik, traefik-providers]
  exports: [advice, guardsOfIngress, guardsOfRule, ofIngress, ofParent, proxyOf, routerPrefix]

  data:
    # Proxies that ignore ingress-nginx's annotations. `pattern` finds one in the name of a controller or a class.
    # `annotations` are its own for an Ingress, with the controls that each provides, and `uses` is other advice.
    proxies:
      traefik:
        title: Traefik
        pattern: traefik
        uses:
          basic-auth: a Middleware with basicAuth
          external-auth: a Middleware with forwardAuth
          source-range: a Middleware with ipAllowList
          source-denylist: a Middleware with a plugin
          client-certificate: a TLSOption with clientAuth
          rate-limit: a Middleware with rateLimit or inFlightReq
          firewall: a Middleware with a plugin
      envoy:
        title: Envoy Gateway
        pattern: envoyproxy
        uses:
          basic-auth: a SecurityPolicy with basicAuth, which takes only SHA hashes
          external-auth: a SecurityPolicy with extAuth or oidc
          source-range: a SecurityPolicy whose authorization allows some clientCIDRs
          source-denylist: a SecurityPolicy whose authorization denies some clientCIDRs
          client-certificate: a ClientTrafficPolicy with tls.clientValidation
          rate-limit: a BackendTrafficPolicy with rateLimit
      istio:
        title: Istio
        pattern: istio
        uses:
          basic-auth: an AuthorizationPolicy with the action CUSTOM
          external-auth: an AuthorizationPolicy with the action CUSTOM
          source-range: an AuthorizationPolicy with remoteIpBlocks
          source-denylist: an AuthorizationPolicy with remoteIpBlocks
      fabric:
        title: NGINX Gateway Fabric
        pattern: gateway[.]nginx[.]org
        uses:
          basic-auth: an AuthenticationFilter, from 2.4
          external-auth: a SnippetsFilter with auth_request
          source-range: a SnippetsFilter with allow and deny
          source-denylist: a SnippetsFilter with deny
          client-certificate: the Gateway's tls.frontend, from 2.6
          rate-limit: a RateLimitPolicy, from 2.4
          snippet: a SnippetsFilter
      kgateway:
        title: kgateway
        pattern: kgateway
        uses:
          basic-auth: a TrafficPolicy with basicAuth
          external-auth: a TrafficPolicy with extAuth or oauth2
          source-range: a TrafficPolicy with acl or rbac
          source-denylist: a TrafficPolicy with acl or rbac
          rate-limit: a TrafficPolicy with rateLimit
      cilium:
        title: Cilium
        pattern: cilium
        uses: { source-range: 'loadBalancerSourceRanges on its Service, as by a CiliumGatewayClassConfig' }
      alb:
        title: the AWS Load Balancer Controller
        pattern: aws([.]com)?[/-]alb|^alb($|-)|^[a-z]+-alb$
        annotations:
          alb.ingress.kubernetes.io/auth-type: [basic-auth, external-auth]
          alb.ingress.kubernetes.io/inbound-cidrs: [source-range]
          alb.ingress.kubernetes.io/mutual-authentication: [client-certificate]
          alb.ingress.kubernetes.io/security-group-prefix-lists: [source-range]
          alb.ingress.kubernetes.io/security-groups: [source-range]
          alb.ingress.kubernetes.io/wafv2-acl-arn: [source-range, source-denylist, rate-limit, firewall]
      haproxy:
        title: HAProxy
        pattern: haproxy[.]org
        annotations:
          haproxy.org/allow-list: [source-range]
          haproxy.org/auth-type: [basic-auth]
          haproxy.org/blacklist: [source-denylist]
          haproxy.org/deny-list: [source-denylist]
          haproxy.org/rate-limit-requests: [rate-limit]
          haproxy.org/whitelist: [source-range]
      f5:
        title: F5's NGINX Ingress Controller
        pattern: ^nginx[.]org
        annotations:
          nginx.org/basic-auth-secret: [basic-auth]
          nginx.org/limit-req-rate: [rate-limit]
          nginx.org/location-snippets: [any]
          nginx.org/policies: [any]
          nginx.org/server-snippets: [any]
      kong: { title: Kong, pattern: \bkong(hq)?\b, annotations: { konghq.com/plugins: [any] } }
      contour: { title: Contour, pattern: contour }
      gce:
        title: Google Cloud's controller
        pattern: \b(gce|networking[.]gke[.]io)\b
        uses: { external-auth: IAP, source-range: Cloud Armor, source-denylist: Cloud Armor, firewall: Cloud Armor }
      appgw:
        title: Azure Application Gateway
        pattern: application-gateway
        annotations:
          appgw.ingress.kubernetes.io/waf-policy-for-path: [source-range, source-denylist, rate-limit, firewall]
      openshift:
        title: OpenShift's router
        pattern: openshift
        annotations:
          haproxy.router.openshift.io/ip_allowlist: [source-range]
          haproxy.router.openshift.io/ip_whitelist: [source-range]
          haproxy.router.openshift.io/rate-limit-connections: [rate-limit]
    # The annotation by which Ingresses share one ALB.
    albGroupKey: alb.ingress.kubernetes.io/group.name
    # The prefix of Traefik's annotations for a route.
    routerPrefix: traefik.ingress.kubernetes.io/router.

  checks:
    proxies: >-
      !has(value.title) || !has(value.pattern) ? 'It needs a title and a pattern.'
      : isRe2(value.pattern) ? '' : 'Its pattern is not a regular expression.'

  functions:
    # The entry of `proxies` for a key; '' gives one for a proxy that is not known.
    proxyOf:
      args: [key]
      return: "proxies[?key].orValue({'title': 'its proxy'})"

    keyFor:
      args: [name]
      return: proxies.map(key, key).findFirst(key, name.matches(proxies[key].pattern)).orValue('')

    # The key of the proxy that serves an Ingress without reading ingress-nginx's annotations; '' if none is known to.
    ofIngress:
      args: [object]
      let:
        route: classes.ownRoute(object)
        owner: classes.ownController(object)
        class: classes.ownClass(object)
        name: >-
          owner != '' ? owner : class.contains('nginx') ? ''
          : class != '' ? class : otherControllers.serversOf(route)[?0].word.orValue('')
      return: >-
        traefikProviders.plainFor(route).exists(server, !server.inFile) ? 'traefik'
        : nginx.serves(object) || traefikProviders.compatibleFor(route).size() > 0 ? ''
        : keyFor(name)

    # The key of the proxy that serves a route's Gateway or ListenerSet.
    ofParent:
      args: [parent]
      return: keyFor(gateways.controllerOf(parent))

    # What protects an Ingress in a proxy, given by its key, as the module `guards` gives it.
    guardsOfIngress:
      args: [object, key, request]
      let:
        written: meta.annotations(object)
        group: written[?albGroupKey].optMap(name, cluster.seen('albGroups', name).flatten()).orValue([])
        route: classes.ownRoute(object)
        servers: traefikProviders.plainFor(route) + traefikProviders.compatibleFor(route)
        # The provider for ingress-nginx does not read Traefik's own annotations.
        named: >-
          traefikProviders.compatibleFor(route).size() > 0 ? []
          : guards.ofTraefikNames('Middleware', written[?routerPrefix + 'middlewares'].orValue(''))
          + guards.ofTraefikNames('TLSOption', written[?routerPrefix + 'tls.options'].orValue(''))
      return: >-
        guards.ofBackends(ingress.services(object))
        + (key == 'traefik' ? named + servers.map(server, guards.ofEntryPoints(server)).flatten()
          : annotated(object, key) + group + guards.inNamespaces(key, [meta.namespaceOf(object)], request))

    annotated:
      args: [object, key]
      let:
        written: meta.annotations(object)
        own: proxyOf(key).?annotations.orValue({})
        conditions: >-
          meta.annotationKeys(object).filter(name, name.contains('/conditions.') && written[name].contains('source-ip'))
      return: >-
        own.filter(name, !written[?name].orValue('none').matches(r'^none$|0[.]0[.]0[.]0/0'))
          .map(name, {'cause': dyn(name), 'controls': dyn(own[name])})
        + conditions.map(name, {'cause': dyn(name), 'controls': dyn(['source-range', 'source-denylist'])})

    # What protects a route's rule at one of its parents.
    guardsOfRule:
      args: [route, rule, parent, request]
      let:
        isTraefiks: ofParent(parent) == 'traefik'
        checksClients: gateways.gatewayOf(parent).?spec.tls.frontend.hasValue()
      return: >-
        guards.ofRule(route, rule) + guards.onListeners(route, rule, parent, routes.listenersOn(route, parent), request)
        + (isTraefiks ? traefik.all.map(server, guards.ofEntryPoints(server)).flatten()
          : checksClients ? [{'cause': 'tls.frontend', 'controls': ['client-certificate']}] : [])

    # A sentence that says how a proxy, given by its key, provides a control to an Ingress or a route.
    advice:
      args: [key, control, object]
      let:
        own: "object.kind == 'Ingress' ? proxyOf(key).?annotations.orValue({}) : {}"
        names: own.filter(name, control in own[name]) + own.filter(name, 'any' in own[name])
        means: proxyOf(key).?uses[?control].or(names[?0].optMap(name, 'the annotation ' + name))
        isOption: control == 'client-certificate'
        place: >-
          key != 'traefik' ? ''
          : object.kind != 'Ingress' ? (isOption ? ', called default' : ', named in an ExtensionRef filter')
          : traefikProviders.compatibleFor(classes.ownRoute(object)).size() > 0 ? ', for all hosts of the entry point'
          : ', and write NAMESPACE-NAME@kubernetescrd in ' + routerPrefix + (isOption ? 'tls.options' : 'middlewares')
      return: >-
        means.optMap(one, 'Use ' + one + place + '.')
          .orValue('Protect it in ' + proxyOf(key).title + ', in front of that, or in the application.')

  indexes:
    # A sign-in is for one Ingress, and the other controls are for the whole ALB.
    albGroups:
      kinds: [Ingress]
      when: albGroupKey in meta.annotations(object)
      keys: meta.annotations(object)[albGroupKey]
      value: annotated(object, 'alb').filter(guard, !guard.cause.matches('/(auth-type|conditions)'))
