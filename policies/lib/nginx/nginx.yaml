apiVersion: portcullis/v1
kind: Library
metadata:
  name: nginx
spec:
  summary: Whether an Ingress is ingress-nginx's, and the controller to judge it by.
  imports: [classes, controllers, meta, other-controllers, prefixes, serving]
  exports: [controller, isInSight, serves, title]

  data:
    # Stands in where an Ingress is meant for ingress-nginx but no controller is in sight: the last release, as
    # installed upstream.
    assumedController:
      name: ''
      namespace: ''
      family: upstream
      version: ''
      configMap: ''
      flagsKnown: true
      flags:
        annotations-prefix: nginx.ingress.kubernetes.io
        enable-annotation-validation: true
        validating-webhook: ':8443'
        deep-inspect: true
        default-ssl-certificate: ''

  functions:
    looksLikeNginx:
      args: [object]
      return: >-
        !classes.isForeign(classes.ownClass(object))
        && (prefixes.standardNames(object).size() > 0
          || (classes.ownClass(object).contains('nginx')
            && !meta.annotationKeys(object).exists(key, key.startsWith('nginx.org/'))))

    # Whether nginx's rules apply. Without a controller in sight the IngressClass decides, and without that the Ingress.
    serves:
      args: [object]
      return: >-
        (serving.controllersOf(object).size() > 0
          || (classes.ownController(object) != '' ? classes.ownController(object).contains('ingress-nginx')
            : looksLikeNginx(object)))
        && !otherControllers.serve(object)

    # The controller to judge by. Two that share a --controller-class both serve the Ingress; the class names the one
    # meant.
    controller:
      args: [object]
      return: >-
        serving.controllersOf(object).size() == 0 ? assumedController
        : serving.controllersOf(object).size() == 1 ? serving.controllersOf(object)[0]
        : (serving.controllersOf(object).filter(c, !c.stopped && c.flags['ingress-class'] == classes.ownClass(object))
          + serving.controllersOf(object).filter(c, !c.stopped) + serving.controllersOf(object))[0]

    isInSight:
      args: [object]
      return: serving.controllersOf(object).size() > 0 && controller(object).flagsKnown

    title:
      args: [object]
      return: controllers.title(controller(object))
