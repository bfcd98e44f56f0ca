apiVersion: portcullis/v1
kind: Library
metadata:
  name: unserved
spec:
  summary: Why no controller serves a class, and which class would do.
  imports: [classes, controllers, other-controllers, serving]
  exports: [reason, restsOn, workingClasses]

  functions:
    # Why nothing serves a route that names a class, as a clause for a message; '' if something does or may.
    reason:
      args: [route]
      let:
        candidates: cluster.find('controllers.all')
        takers: candidates.filter(c, serving.takesClass(c, route))
        mayBeServed: candidates.exists(c, !c.flagsKnown) || otherControllers.serversOf(route).size() > 0
        ofField: "candidates.exists(c, skipsClassField(c, route)) ? '' : fieldReason(route.className, candidates)"
      return: >-
        mayBeServed ? ''
        : takers.size() > 0 ? idleReason(takers, route)
        : route.className == '' ? annotationReason(route.classAnnotation, candidates)
        : ofField

    # Whether a controller that is being deleted is the last to serve a route.
    restsOn:
      args: [controller, route]
      return: >-
        serving.servesRoute(controller, route) && serving.controllersFor(route).all(other, other.stopped)
        && size(otherControllers.serversOf(route)) == 0

    idleReason:
      args: [takers, route]
      let:
        title: controllers.title(takers[0])
        isWatched: takers.exists(c, serving.watchesNamespace(c, route.namespace))
      return: >-
        !isWatched ? title + ' takes that class but does not watch namespace ' + route.namespace
        : takers.all(c, c.stopped) ? title + ' takes that class but is scaled to zero'
        : ''

    annotationReason:
      args: [class, candidates]
      let:
        owner: classes.controllerOf(class)
        ownedByNginx: owner.contains('ingress-nginx') || candidates.exists(c, c.flags['controller-class'] == owner)
        namesOther: (otherControllers.inSight + classes.cloudClassWords).exists(word, class.contains(word))
        # Other controllers can be told to answer to any annotation, with no IngressClass to show it.
        mayBeAnyOthers: "!class.contains('nginx') && !classes.isForeign(class) && otherControllers.inSight.size() > 0"
        mayBeOthers: "owner != '' ? !ownedByNginx : namesOther || mayBeAnyOthers"
        wanted: flagValues(candidates, 'ingress-class')
        wrongFlag: >-
          "the annotation must equal a controller's --ingress-class, which is " + wanted
      return: >-
        mayBeOthers ? ''
        : candidates.size() > 0 ? wrongFlag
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
        tooOld: controllers.title(namesakes[0]) + ' reads only the annotation ' + classes.ingressClassKey
        wanted: flagValues(candidates, 'controller-class')
        wrongFlag: "'its IngressClass asks for ' + owner + ', but --controller-class is ' + wanted"
      return: >-
        owner == '' ? absent
        : namesakes.size() > 0 && inVersions(namesakes[0].version, '..0.30.0') ? tooOld
        : candidates.size() > 0 && meantForNginx ? wrongFlag
        : ''

    # A controller that may not list IngressClasses goes by the rest of the route.
    skipsClassField:
      args: [controller, route]
      let:
        account: "'system:serviceaccount:' + controller.namespace + ':' + controller.serviceAccount"
        mayList: "cluster.can(account, {'verb': 'list', 'group': 'networking.k8s.io', 'resource': 'ingressclasses'})"
      return: >-
        serving.takesClass(controller, {'className': '', 'classAnnotation': route.classAnnotation})
        && serving.watchesNamespace(controller, route.namespace) && !mayList

    flagValues:
      args: [candidates, flag]
      return: candidates.map(c, c.flags[flag]).distinct().join(' or ')

    # The other class names that would work where a route has its class, in the spec or in the annotation.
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
