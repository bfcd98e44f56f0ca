apiVersion: portcullis/v1
kind: Library
metadata:
  name: unserved
spec:
  summary: Why no controller serves a class, and which class would do.
  imports: [classes, controllers, other-controllers, serving]
  exports: [reason, workingClasses]

  functions:
    # Why nothing serves a route that has a class; '' if something does or may.
    reason:
      args: [route]
      let:
        candidates: cluster.find('controllers.all')
        takers: candidates.filter(c, serving.takesClass(c, route))
      return: >-
        candidates.exists(c, !c.flagsKnown) || otherControllers.serversOf(route).size() > 0 ? ''
        : takers.size() > 0 ? idleReason(takers, route)
        : route.className == '' ? annotationReason(route.classAnnotation, candidates)
        : candidates.exists(c, skipsClassField(c, route)) ? ''
        : fieldReason(route.className, candidates)

    idleReason:
      args: [takers, route]
      let:
        title: controllers.title(takers[0])
      return: >-
        !takers.exists(c, serving.watchesNamespace(c, route.namespace))
          ? title + ' takes that class but does not watch namespace ' + route.namespace
        : takers.all(c, c.stopped) ? title + ' takes that class but is scaled to zero'
        : ''

    annotationReason:
      args: [class, candidates]
      let:
        owner: classes.controllerOf(class)
        ownedByNginx: owner.contains('ingress-nginx') || candidates.exists(c, c.flags['controller-class'] == owner)
        # Other controllers can be told to answer to any annotation, with no IngressClass to show it.
        mayBeOthers: >-
          owner != '' ? !ownedByNginx
          : (otherControllers.inSight + classes.cloudClassWords).exists(word, class.contains(word))
            || (!class.contains('nginx') && !classes.isForeign(class) && otherControllers.inSight.size() > 0)
      return: >-
        mayBeOthers ? ''
        : candidates.size() > 0
          ? "the annotation must equal a controller's --ingress-class, which is "
            + flagValues(candidates, 'ingress-class')
        : owner == '' && classes.names.size() > 0 ? 'the IngressClasses are ' + classes.namesTitle
        : ''

    fieldReason:
      args: [class, candidates]
      let:
        owner: classes.controllerOf(class)
        namesakes: candidates.filter(c, c.flags['ingress-class'] == class)
        # Some controllers match the name without an IngressClass.
        absent: >-
          otherControllers.inSight.exists(word, class.contains(word)) ? ''
          : 'there is no IngressClass of that name; the cluster has ' + classes.namesTitle
        # A second installation is usually given a name like the first's, such as k8s.io/internal.
        namedAlike: owner.startsWith('k8s.io/') && !classes.isForeign(owner)
        meantForNginx: >-
          owner.contains('ingress-nginx')
          || ((namesakes.size() > 0 || namedAlike) && otherControllers.inSight.size() == 0)
      return: >-
        owner == '' ? absent
        : namesakes.size() > 0 && inVersions(namesakes[0].version, '..0.30.0')
          ? controllers.title(namesakes[0]) + ' reads only the annotation ' + classes.ingressClassKey
        : candidates.size() > 0 && meantForNginx
          ? 'its IngressClass asks for ' + owner + ', but --controller-class is '
            + flagValues(candidates, 'controller-class')
        : ''

    # A controller that may not list IngressClasses goes by the rest of the route.
    skipsClassField:
      args: [controller, route]
      let:
        account: "'system:serviceaccount:' + controller.namespace + ':' + controller.serviceAccount"
      return: >-
        serving.takesClass(controller, {'className': '', 'classAnnotation': route.classAnnotation})
        && serving.watchesNamespace(controller, route.namespace)
        && !cluster.can(account, {'verb': 'list', 'group': 'networking.k8s.io', 'resource': 'ingressclasses'})

    flagValues:
      args: [candidates, flag]
      return: candidates.map(c, c.flags[flag]).distinct().join(' or ')

    # The names that would work in the place where this route has its class.
    workingClasses:
      args: [route]
      let:
        asAnnotation: >-
          controllers.inSight.filter(c, serving.watchesNamespace(c, route.namespace))
            .map(c, c.flags['ingress-class']).distinct()
        asField: >-
          classes.names.filter(name,
            reason({'namespace': route.namespace, 'className': name, 'classAnnotation': ''}) == '')
      return: >-
        (route.className == '' && controllers.inSight.size() > 0 ? asAnnotation : asField)
          .filter(name, name != classes.routeClass(route))
