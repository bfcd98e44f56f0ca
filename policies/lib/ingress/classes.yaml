apiVersion: portcullis/v1
kind: Library
metadata:
  name: classes
spec:
  summary: The class of an Ingress, and the cluster's IngressClasses.
  imports: [meta]
  # prettier-ignore
  exports:
    [cloudClassWords, controllerByName, controllerOf, defaultName, hasBeenServed, ingressClassKey, innerWords,
     isForeign, isForeignRoute, names, namesTitle, otherControllerWords, ownClass, ownController, ownRoute, route,
     routeClass]

  data:
    # The key of the annotation that named the class before there was spec.ingressClassName.
    ingressClassKey: kubernetes.io/ingress.class
    # Words in the name of a class or a Gateway that is not meant for the public.
    innerWords: intern|private|intra|vpn|lan\b|tailscale
    # Words in the class names of controllers that run outside the cluster, or under images of their own.
    # prettier-ignore
    cloudClassWords:
      [gce, alb, azure, application-gateway, application-routing, webapprouting, iks, qcloud, octavia, openstack,
       tailscale, cloudflare, ngrok, openshift]
    # Words that stand for other controllers, both in the names of their classes and in their images.
    # prettier-ignore
    otherControllerWords:
      [traefik, haproxy, kong, contour, istio, cilium, ambassador, emissary, apisix, caddy, skipper, higress, pomerium,
       gloo, citrix]

  checks:
    cloudClassWords: wordProblem(value)
    otherControllerWords: wordProblem(value)

  let:
    # The names of the cluster's IngressClasses.
    names: cluster.list('IngressClass').map(c, c.metadata.name)
    # The class that the API server gives to a new Ingress without one, or ''.
    defaultName: cluster.list('IngressClass').findFirst(c, isDefault(c)).optMap(c, c.metadata.name).orValue('')
    # The names of the IngressClasses as a message lists them.
    namesTitle: "names.size() > 0 ? names.join(', ') : 'none'"

  functions:
    # The route of the Ingress under review. It equals route(object), and stays remembered while `route` is asked about
    # other Ingresses.
    ownRoute:
      args: [object]
      return: route(object)

    # The class that an Ingress names, in its spec or else by annotation; '' if it names none.
    ownClass:
      args: [object]
      return: routeClass(ownRoute(object))

    # The spec.controller of the IngressClass that an Ingress names; '' if no such class is in sight.
    ownController:
      args: [object]
      return: controllerOf(ownClass(object))

    # Whether a controller has given a stored Ingress an address, and the request leaves its class as it was.
    hasBeenServed:
      args: [object, oldObject, request]
      let:
        hasAddress: object.?status.loadBalancer.ingress.orValue([]).size() > 0
        # A dump that is applied again still has its old address, but no creation time.
        isStored: request.origin != 'file' && meta.creationTime(object) != ''
      return: hasAddress && isStored && (oldObject == null || route(oldObject) == ownRoute(object))

    # The route of an Ingress, which is all that decides who serves it: {namespace, className, classAnnotation}.
    route:
      args: [ingress]
      return:
        namespace: ingress.metadata.?namespace.orValue('')
        className: ingress.?spec.ingressClassName.orValue('')
        classAnnotation: ingress.metadata.?annotations[?ingressClassKey].orValue('')

    # The class that a route names, in the spec or else by annotation; '' if it names none.
    routeClass:
      args: [route]
      return: >-
        route.className != '' ? route.className : route.classAnnotation

    # The spec.controller of an IngressClass; '' if no such class is in sight.
    controllerOf:
      args: [className]
      return: cluster.seen('controllerByName', className)[?0].orValue('')

    # Whether the name of a class shows that it belongs to a controller other than ingress-nginx.
    isForeign:
      args: [className]
      return: >-
        !className.contains('nginx')
        && (cloudClassWords.exists(word, className.contains(word))
          || otherControllerWords.exists(word, className.contains(word)))

    # Whether the class of a route belongs, by its name, to a controller other than ingress-nginx.
    isForeignRoute:
      args: [route]
      return: isForeign(routeClass(route))

    isDefault:
      args: [class]
      return: class.metadata.?annotations[?'ingressclass.kubernetes.io/is-default-class'].orValue('') == 'true'

    wordProblem:
      args: [word]
      return: "word == '' || word != word.lowerAscii() ? 'Write a part of the name of a class, in lower case.' : ''"

  indexes:
    # The spec.controller of an IngressClass, by the name of the class.
    controllerByName:
      kinds: [IngressClass]
      keys: object.metadata.name
      value: object.?spec.controller.orValue('?')
