apiVersion: portcullis/v1
kind: Library
metadata:
  name: classes
spec:
  summary: The class of an Ingress, and the cluster's IngressClasses.
  imports: [meta]
  # prettier-ignore
  exports:
    [cloudClassWords, controllerByName, controllerOf, defaultName, hasBeenServed, ingressClassKey, isForeign, names,
     namesTitle, otherControllerWords, ownClass, ownController, ownRoute, route, routeClass]

  data:
    ingressClassKey: kubernetes.io/ingress.class
    # Parts of class names that belong to controllers which run outside the cluster, or under images of their own.
    # prettier-ignore
    cloudClassWords:
      [gce, alb, azure, application-gateway, application-routing, webapprouting, iks, qcloud, octavia, openstack,
       tailscale, cloudflare, ngrok, openshift]
    # A word in the name of the class, and in the image of its controller.
    # prettier-ignore
    otherControllerWords:
      [traefik, haproxy, kong, contour, istio, cilium, ambassador, emissary, apisix, caddy, skipper, higress, pomerium,
       gloo, citrix]

  let:
    names: cluster.list('IngressClass').map(c, c.metadata.name)
    # The class that the API server gives to a new Ingress without one, or ''.
    defaultName: >-
      cluster.list('IngressClass')
        .filter(c, c.metadata.?annotations[?'ingressclass.kubernetes.io/is-default-class'].orValue('') == 'true')
        .map(c, c.metadata.name)[?0].orValue('')
    namesTitle: "names.size() > 0 ? names.join(', ') : 'none'"

  functions:
    ownRoute:
      args: [object]
      return: route(object)

    ownClass:
      args: [object]
      return: routeClass(ownRoute(object))

    # The spec.controller of the IngressClass that this Ingress names, or ''.
    ownController:
      args: [object]
      return: controllerOf(ownClass(object))

    # A controller has given the Ingress an address, and its class stays as it was. A dump that is applied again still
    # has its old address, but no creation time.
    hasBeenServed:
      args: [object, oldObject, request]
      return: >-
        object.?status.loadBalancer.ingress.orValue([]).size() > 0 && request.origin != 'file'
        && meta.creationTime(object) != '' && (oldObject == null || route(oldObject) == ownRoute(object))

    route:
      args: [ingress]
      return:
        namespace: ingress.metadata.?namespace.orValue('')
        className: ingress.?spec.ingressClassName.orValue('')
        classAnnotation: ingress.metadata.?annotations[?ingressClassKey].orValue('')

    routeClass:
      args: [route]
      return: >-
        route.className != '' ? route.className : route.classAnnotation

    controllerOf:
      args: [className]
      return: cluster.seen('controllerByName', className)[?0].orValue('')

    isForeign:
      args: [className]
      return: >-
        !className.contains('nginx')
        && (cloudClassWords.exists(word, className.contains(word))
          || otherControllerWords.exists(word, className.contains(word)))

  indexes:
    controllerByName:
      kinds: [IngressClass]
      keys: object.metadata.name
      value: object.?spec.controller.orValue('?')
