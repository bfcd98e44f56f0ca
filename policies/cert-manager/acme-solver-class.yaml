apiVersion: portcullis/v1
kind: Policy
metadata:
  name: acme-solver-class
spec:
  summary: The Ingress that answers an HTTP-01 challenge needs the class of the controller that the name leads to.
  description: >-
    It takes its class from the solver, or else the default IngressClass, and never from the application's Ingress.
  symptom: >-
    The Challenge stays pending: "Waiting for HTTP-01 challenge propagation: wrong status code '404', expected '200'"
  kinds: [Issuer, ClusterIssuer, Ingress, Certificate]
  # prettier-ignore
  imports:
    [acme, cert-manager, certificates, classes, controllers, issuers, nginx, other-controllers, serving, unserved]
  for:
    solver: acme.standaloneSolvers(object)
  let:
    likeliestClass: acme.likeliestClass(object)
    ownClass: classes.ownClass(object)
    route: acme.solverRoute(object, solver)
    class: classes.routeClass(route)
    served: serving.controllersFor(route).exists(c, !c.stopped)
    reason: unserved.reason(route)
    working: unserved.workingClasses(route)
    solverTitle: "issuers.isIssuer(object) ? 'this solver' : 'the HTTP-01 solver of ' + issuers.title(object)"
    # Where the object chooses its solver.
    choice: >-
      issuers.isIssuer(object) ? solver.http01.ingress
      : object.kind == 'Certificate' ? object.spec.issuerRef
      : object.metadata.annotations[certificates.requestKey(object)]
  # An Ingress whose own class has the fault gets a finding for that.
  when: object.kind != 'Ingress' || route != classes.ownRoute(object)
  rules:
    - name: unserved-class
      action: warn
      let:
        movable: otherControllers.worksAsField(route) && acme.solverClassField == 'ingressClassName'
        classField: "route.className != '' || movable ? 'ingressClassName' : 'class'"
        meant: 'movable ? class : nearest(class, working).or(working[?0]).orValue(likeliestClass)'
        advice: >-
          meant == class && !movable ? 'Run a controller that serves "' + class + '", or give the solver another class.'
          : 'Write "' + classField + ': ' + meant + '" under the solver\'s http01.ingress.'
      when: class != '' && !served && reason != ''
      field: choice
      message: 'No controller serves class "${class}" of ${solverTitle}: ${reason}.'
      fix: ${advice}

    - name: no-class
      action: warn
      let:
        # Other controllers may well take an Ingress without a class.
        needsNginx: "object.kind == 'Ingress' ? nginx.serves(object) : otherControllers.inSight.size() == 0"
        allAreKnown: controllers.inSight.size() > 0 && controllers.inSight.all(c, c.flagsKnown)
      when: class == '' && !served && allAreKnown && needsNginx
      field: choice
      message: >-
        No class is set in ${solverTitle} and no IngressClass is the default, so ingress-nginx will ignore the Ingress
        that answers the challenge unless a webhook gives it a class.
      fix: >-
        Write "${acme.solverClassField}: ${likeliestClass}" under the solver's http01.ingress.

    - name: field-too-new
      action: warn
      kinds: [Issuer, ClusterIssuer]
      when: has(solver.http01.ingress.ingressClassName) && inVersions(certManager.version, '..1.11')
      field: solver.http01.ingress.ingressClassName
      message: cert-manager ${certManager.version} does not know ingressClassName, which came with 1.12.
      fix: 'Write "class: ${solver.http01.ingress.ingressClassName}" instead.'

    - name: other-controller
      action: warn
      kinds: [Ingress]
      let:
        override: >-
          inVersions(certManager.version, '1.20.0..') ? acme.solverClassNameKey + ': ' + ownClass
          : acme.editInPlaceKey + ': "true"'
        ownControllers: serving.controllersOf(object)
        goesElsewhere: >-
          ownControllers.size() > 0 ? !ownControllers.exists(c, serving.takesClass(c, route))
          : served && classes.ownController(object) != '' && !nginx.serves(object)
        # An internal Ingress is often proved through the public controller, with split DNS.
        isInternal: ownClass.matches(classes.innerWords)
      when: >-
        class != '' && ownClass != '' && class != ownClass && (served || reason == '') && goesElsewhere && !isInternal
      field: object.metadata.annotations[certificates.requestKey(object)]
      message: >-
        This Ingress has class ${ownClass}, but ${solverTitle} has ${class}, so the challenge is answered by a
        controller that the host probably does not lead to.
      fix: Add the annotation ${override}, or use an issuer whose solver has class ${ownClass}.
