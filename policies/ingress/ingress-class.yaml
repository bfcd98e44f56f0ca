apiVersion: portcullis/v1
kind: Policy
metadata:
  name: ingress-class
spec:
  summary: An Ingress without a class is served by no controller, so it gets one where the choice is clear.
  description: >-
    The class is the className that the operator configured, else the cluster's only IngressClass. An Ingress that has
    the annotation kubernetes.io/ingress.class, or that a controller serves as it is, stays as it is. The controllers of
    GKE and TKE have no IngressClass, and drop an Ingress that is given one. Older releases of ingress-nginx answer
    "default backend - 404" for an Ingress that they do not serve.
  symptom: 404 Not Found and an empty ADDRESS; the controller logs "ingress does not contain a valid IngressClass"
  params:
    className: ''
  kinds: [Ingress]
  imports: [certificates, classes, meta, other-controllers, prefixes, serving]
  let:
    isConfigured: params.className != ''
    chosen: 'isConfigured ? params.className : classes.names.size() == 1 ? classes.names[0] : classes.defaultName'
    # The operator's choice does not wait for the cluster view.
    server: >-
      isConfigured ? known(otherControllers.classlessServer(object)).orValue('')
      : otherControllers.classlessServer(object)
  when: >-
    classes.ownRoute(object).className == '' && !(classes.ingressClassKey in meta.annotations(object))
    && serving.controllersOf(object).size() == 0 && !classes.hasBeenServed(object, oldObject, request)
  rules:
    - name: set-class
      action: mutate
      let:
        origin: >-
          isConfigured ? 'The class configured for this cluster'
          : classes.names.size() == 1 ? 'The only IngressClass'
          : 'The default IngressClass'
        addressed: "isConfigured ? [] : cluster.seen('otherControllers.addressedClasslessIngresses')"
        checksVendors: >-
          !isConfigured && prefixes.standardNames(object).size() == 0
          && classes.controllerOf(chosen).contains('ingress-nginx')
        vendors: >-
          checksVendors ? meta.annotationKeys(object).map(key, prefixes.vendorOf(key)).filter(name, name != '') : []
        otherServer: >-
          vendors.size() > 0 ? 'It is not filled in, since the annotations are for ' + vendors[0] + '.'
          : addressed.size() > 0 ? 'It is not filled in, since Ingress ' + addressed[0] + ' has an address without one.'
          : ''
      when: chosen != '' && server == ''
      doubt: ${otherServer}
      field: object.spec.ingressClassName
      value: ${chosen}
      message: This Ingress names no class, so no controller would serve it. ${origin} is ${chosen}.
      fix: 'Write "ingressClassName: ${chosen}" under spec.'
    - name: several-classes
      action: warn
      let:
        example: classes.names[0]
      when: chosen == '' && classes.names.size() > 1 && !certificates.isSolver(object) && server == ''
      field: object.spec.ingressClassName
      message: >-
        This Ingress names no class and none is the default, so it may be served by no controller. The IngressClasses
        are ${classes.namesTitle}.
      fix: 'Write the one you want under spec, as in "ingressClassName: ${example}".'
    - name: no-classes
      action: warn
      when: chosen == '' && classes.names.size() == 0 && !certificates.isSolver(object) && server == ''
      field: object.spec.ingressClassName
      message: This Ingress names no class and the cluster has no IngressClass, so it may be served by no controller.
      fix: Install an ingress controller with its IngressClass, and name that in spec.ingressClassName.
    - name: other-controller
      action: warn
      let:
        meant: classes.names.filter(name, classes.controllerOf(name).contains('ingress-nginx'))
        class: meant[0]
      when: >-
        prefixes.standardNames(object).size() > 0 && !prefixes.hasGoogleAnnotations(object) && server != ''
        && meant.size() > 0
      field: object.spec.ingressClassName
      message: >-
        This Ingress has annotations for ingress-nginx but names no class, so ${server} will serve it and ignore them.
      symptom: The annotations have no effect, and the ADDRESS is not that of ingress-nginx
      fix: 'Write "ingressClassName: ${class}" under spec, or remove the annotations.'
