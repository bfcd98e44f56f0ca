apiVersion: portcullis/v1
kind: Library
metadata:
  name: serving
spec:
  summary: Which ingress-nginx controllers serve which Ingresses.
  imports: [classes, controllers, namespaces]
  exports: [controllersFor, controllersOf, servesRoute, takesClass, watchesNamespace]

  functions:
    # The ingress-nginx controllers in sight that serve an Ingress, stopped ones included.
    controllersOf:
      args: [object]
      return: controllersFor(classes.ownRoute(object))

    # The ingress-nginx controllers in sight that serve a route, as classes.route gives it.
    controllersFor:
      args: [route]
      return: controllers.inSight.filter(c, servesRoute(c, route))

    # Whether a controller takes the class of a route and watches its namespace.
    servesRoute:
      args: [controller, route]
      return: takesClass(controller, route) && watchesNamespace(controller, route.namespace)

    # Whether a controller takes the class of a route, whatever the namespace.
    takesClass:
      args: [controller, route]
      let:
        own: controller.flags['ingress-class']
        classController: classes.controllerOf(route.className)
        legacyClass: >-
          route.classAnnotation != '' || inVersions(controller.version, '..0.30.0') ? route.classAnnotation
          : route.className
        # Where the IngressClasses are unknown, one of the controller's own name is taken to be its own.
        takesOwnName: >-
          classController != '' ? controller.flags['ingress-class-by-name']
          : !known(cluster.find('classes.controllerByName', own)).hasValue()
        takesField: classController == controller.flags['controller-class'] || (route.className == own && takesOwnName)
        takesLegacyClass: legacyClass == own || (legacyClass == '' && own == 'nginx')
      # From 1.0 the field decides if it is set, else the annotation, with no fall-through. Before, the annotation came
      # first.
      return: >-
        controller.version.startsWith('0.') ? takesLegacyClass
        : route.className != '' ? takesField
        : route.classAnnotation != '' ? route.classAnnotation == own
        : controller.flags['watch-ingress-without-class']

    # Whether a controller watches a namespace; '' stands for any. A namespace that does not exist yet counts as watched
    # by a selector, since it may get the labels.
    watchesNamespace:
      args: [controller, ns]
      let:
        selector: controller.flags['watch-namespace-selector']
        labels: known(cluster.find('namespaces.labels', ns)).orValue([])
        isSelected: selector == '' || labels.all(set, matchesSelectorText(selector, set).orValue(true))
      return: ns == '' || (controller.flags['watch-namespace'] in ['', ns] && isSelected)
