apiVersion: portcullis/v1
kind: Library
metadata:
  name: serving
spec:
  deprecated: true
  summary: Which controller serves which Ingress.
  imports: [classes, controllers, namespaces, nginx, serving]
  let:
    ingressClassKey: classes.ingressClassKey
    cloudClassWords: classes.cloudClassWords
    otherControllerWords: classes.otherControllerWords
    assumedController: nginx.assumedController
    controllersInSight: controllers.inSight
    ownRoute: classes.ownRoute(object)
    ownClass: classes.ownClass(object)
    servingControllers: serving.controllersOf(object)
    ownClassController: classes.ownController(object)
    looksLikeNginx: nginx.looksLikeNginx(object)
    forNginx: nginx.serves(object)
    nginx: nginx.controller(object)
    nginxInSight: nginx.isInSight(object)
    nginxTitle: nginx.title(object)
    ingressClassNames: classes.names
    defaultClassName: classes.defaultName
    # A controller has given the Ingress an address, and its class stays as it was. A dump that is applied again still
    # has its old address, but no creation time.
    hasBeenServed: >-
      object.?status.loadBalancer.ingress.orValue([]).size() > 0 && creationTime != ''
      && (oldObject == null || ingressRoute(oldObject) == ownRoute)
  functions:
    ingressRoute: { args: [user], return: classes.route(user) }
    routeClass: { args: [route], return: classes.routeClass(route) }
    classControllerOf: { args: [className], return: classes.controllerOf(className) }
    isForeignClass: { args: [className], return: classes.isForeign(className) }
    controllersServing: { args: [route], return: serving.controllersFor(route) }
    takesClass: { args: [controller, route], return: 'serving.takesClass(controller, route)' }
    watchesNamespace: { args: [controller, ns], return: 'serving.watchesNamespace(controller, ns)' }
  indexes:
    ingressClassControllers: classes.controllerByName
    namespaceLabelSets: namespaces.labels
