apiVersion: portcullis/v1
kind: Library
metadata:
  name: extensions
spec:
  summary: The objects of Gateway API's implementations that a route's ExtensionRef filter can name.
  imports: [gateways, meta]
  exports: [filterGroups, isMissing]

  kinds:
    Middleware: { group: traefik.io, version: v1alpha1, plural: middlewares, scope: Namespaced }
    HTTPRouteFilter: { group: gateway.envoyproxy.io, version: v1alpha1, plural: httproutefilters, scope: Namespaced }
    SnippetsFilter: { group: gateway.nginx.org, version: v1alpha1, plural: snippetsfilters, scope: Namespaced }
    AuthenticationFilter:
      { group: gateway.nginx.org, version: v1alpha1, plural: authenticationfilters, scope: Namespaced }

  data:
    # The API group of each kind of filter that is watched.
    filterGroups:
      Middleware: traefik.io
      HTTPRouteFilter: gateway.envoyproxy.io
      SnippetsFilter: gateway.nginx.org
      AuthenticationFilter: gateway.nginx.org

  functions:
    # Whether a target, as referenceTarget gives it, is of a watched kind and does not exist. To Traefik, a name with
    # an @ is one from another source than Kubernetes.
    isMissing:
      args: [target]
      return: >-
        filterGroups[?target.kind] == optional.of(target.group) && !target.name.contains('@')
        && cluster.find('byTitle', gateways.targetTitle(target), target.namespace).size() == 0

  indexes:
    byTitle:
      kinds: [Middleware, HTTPRouteFilter, SnippetsFilter, AuthenticationFilter]
      keys: gateways.title(object)
      value: meta.name(object)
