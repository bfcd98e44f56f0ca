apiVersion: portcullis/v1
kind: Policy
metadata:
  name: ingress-served
spec:
  summary: The class of an Ingress must be one that a controller serves in its namespace.
  description: Older releases of ingress-nginx answer "default backend - 404" for an Ingress that they do not serve.
  symptom: >-
    404 Not Found and an empty ADDRESS; the controller logs "Ignoring ingress because of error while validating ingress
    class" with "no object matching key" or "ingress class annotation is not equal to the expected by Ingress
    Controller"
  kinds: [Ingress]
  imports: [certificates, classes, controllers, meta, nginx, other-controllers, serving, unserved]
  let:
    ownRoute: classes.ownRoute(object)
    ownClass: classes.ownClass(object)
    servingControllers: serving.controllersOf(object)
    isMeantForOneInSight: >-
      nginx.serves(object) || controllers.inSight.exists(c, c.flags['ingress-class'] == ownClass)
      || ownRoute.className != '' && !classes.isForeign(ownClass) && otherControllers.inSight.size() == 0
    # ingress-nginx leaves its address on an Ingress that it no longer serves, so only another's address is proof.
    mayBeLeftOver: ownClass != '' && controllers.inSight.size() > 0 && isMeantForOneInSight
    hasBeenServed: classes.hasBeenServed(object, oldObject, request) && !mayBeLeftOver
    nginxTitle: nginx.title(object)
    reason: unserved.reason(ownRoute)
    alternatives: unserved.workingClasses(ownRoute)
    meant: >-
      alternatives.size() == 1 ? optional.of(alternatives[0]) : nearest(ownClass, alternatives)
  rules:
    - name: unserved-class
      action: warn
      let:
        takers: controllers.inSight.filter(c, serving.takesClass(c, ownRoute))
        unwatching: 'alternatives.size() > 0 ? [] : takers.filter(c, !serving.watchesNamespace(c, request.namespace))'
        otherClass: >-
          meant.hasValue() ? 'Use class "' + meant.value() + '"'
          : alternatives.size() > 0 ? 'Use one of ' + alternatives.join(', ')
          : 'Correct the class'
        classAdvice: >-
          otherControllers.worksAsField(ownRoute)
          ? 'Replace the annotation with "ingressClassName: ' + ownClass + '" under spec' : otherClass
        advice: >-
          unwatching.size() > 0 ? 'Widen --watch-namespace or its selector in ' + controllers.title(unwatching[0])
          : servingControllers.size() > 0 ? 'Scale up ' + nginxTitle
          : classAdvice
      when: >-
        ownClass != '' && servingControllers.all(c, c.stopped) && !hasBeenServed && !certificates.isSolver(object)
        && reason != ''
      field: >-
        ownRoute.className != '' ? object.spec.ingressClassName : object.metadata.annotations[classes.ingressClassKey]
      message: 'No controller serves class "${ownClass}": ${reason}.'
      fix: ${advice}, or run a controller that serves "${ownClass}" in namespace ${request.namespace}.
    - name: empty-class
      action: warn
      when: >-
        classes.ingressClassKey in meta.annotations(object) && ownClass == '' && servingControllers.size() == 0
        && controllers.inSight.size() > 0 && !hasBeenServed && !otherControllers.serve(object)
      field: object.metadata.annotations[classes.ingressClassKey]
      message: >-
        The class annotation is empty. That selects no controller, and keeps the default class from being filled in.
      fix: Remove the annotation and set spec.ingressClassName.
    - name: catch-all-disabled
      action: warn
      when: >-
        has(object.spec.defaultBackend) && nginx.isInSight(object)
        && servingControllers.all(c, c.flags['disable-catch-all'])
      field: object.spec.defaultBackend
      message: This Ingress has a defaultBackend, which ${nginxTitle} refuses because it runs with --disable-catch-all.
      symptom: '"trying to create a catch-all ingress while DisableCatchAll flag is set to true"'
      fix: Replace defaultBackend with a rule for your host and the path /.
