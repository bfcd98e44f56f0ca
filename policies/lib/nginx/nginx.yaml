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
      let:
        class: classes.ownClass(object)
        namesNginx: class.contains('nginx') && !meta.annotationKeys(object).exists(key, key.startsWith('nginx.org/'))
      return: '!classes.isForeign(class) && (prefixes.standardNames(object).size() > 0 || namesNginx)'

    # Whether ingress-nginx serves an Ingress. With no controller in sight the IngressClass decides, and with no
    # IngressClass the Ingress's own class name and annotations do.
    serves:
      args: [object]
      let:
        owner: classes.ownController(object)
        isMeantForNginx: "owner != '' ? owner.contains('ingress-nginx') : looksLikeNginx(object)"
      return: (serving.controllersOf(object).size() > 0 || isMeantForNginx) && !otherControllers.serve(object)

    # The controller by which to judge an Ingress. If none in sight serves it, this is the last release with its default
    # flags.
    controller:
      args: [object]
      let:
        found: serving.controllersOf(object)
        running: found.filter(c, !c.stopped)
        # Two that share a --controller-class both serve the Ingress; the class names the one meant.
        named: running.filter(c, c.flags['ingress-class'] == classes.ownClass(object))
      return: 'found.size() == 0 ? assumedController : found.size() == 1 ? found[0] : (named + running + found)[0]'

    # Whether a controller in sight serves an Ingress, and its flags are known.
    isInSight:
      args: [object]
      return: serving.controllersOf(object).size() > 0 && controller(object).flagsKnown

    # The controller of an Ingress as a message names it.
    title:
      args: [object]
      return: controllers.title(controller(object))
