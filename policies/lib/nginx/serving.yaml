apiVersion: portcullis/v1
kind: Library
metadata:
  name: serving
spec:
  summary: Which ingress-nginx controllers serve which Ingresses.
  imports: [classes, controllers, namespaces]
  exports: [controllersFor, controllersOf, takesClass, watchesNamespace]

  functions:
    controllersOf:
      args: [object]
      return: controllersFor(classes.ownRoute(object))

    controllersFor:
      args: [route]
      return: controllers.inSight.filter(c, takesClass(c, route) && watchesNamespace(c, route.namespace))

    # From 1.0 the field decides if it is set, else the annotation, with no fall-through. Before, the annotation came
    # first.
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
      return: >-
        controller.version.startsWith('0.') ? legacyClass == own || (legacyClass == '' && own == 'nginx')
        : route.className != '' ? takesField
        : route.classAnnotation != '' ? route.classAnnotation == own
        : controller.flags['watch-ingress-without-class']

    # '' stands for any namespace. One that does not exist yet may get the labels that it needs.
    watchesNamespace:
      args: [controller, ns]
      let:
        selector: controller.flags['watch-namespace-selector']
        labels: known(cluster.find('namespaces.labels', ns)).orValue([])
      return: >-
        ns == ''
        || (controller.flags['watch-namespace'] in ['', ns]
            && (selector == '' || labels.all(set, matchesSelectorText(selector, set).orValue(true))))
