apiVersion: portcullis/v1
kind: Library
metadata:
  name: proxies
spec:
  summary: Which proxy serves an Ingress, and what it reads there. `portcullis trace` routes by this.
  # prettier-ignore
  imports:
    [annotation-names, annotations, classes, config, controllers, entrances, nginx, other-controllers, serving, traefik,
     unserved]
  exports: [ofClasses, ofGateways, readingOf]

  let:
    # The proxies of the IngressClasses, as {id, names, title, dialect, workloads, settings}.
    ofClasses: >-
      classes.names.map(name, proxiesOf({'metadata': {}, 'spec': {'ingressClassName': name}})).flatten()
    # The workloads that serve all the Gateways of a controller, by its controllerName.
    ofGateways: '{traefik.gatewayController: traefik.all.map(server, server.workload)}'

  functions:
    # What becomes of an Ingress, as {proxies, annotations, refusal, breakage}. `annotations` are those of ingress-nginx
    # that take effect. `refusal` says why it is left out, and `breakage` why its paths answer 503.
    readingOf:
      args: [object]
      let:
        controller: nginx.controller(object)
        isNginx: nginx.serves(object)
        readable: >-
          annotations.names(object)
            .filter(name, name in annotationNames.knownAnnotations && annotationNames.isReadBy(controller, name))
        dropsSnippets: nginx.isInSight(object) && !config.allowsSnippets(controller)
        effective: >-
          readable.filter(name, effectOf(object, name) == '' && !(dropsSnippets && name.endsWith('-snippet')))
        tooRisky: readable.findFirst(name, config.riskOf(name, controller) > config.riskLevelOf(controller))
        neglect: known(unservedReason(object)).orValue('')
      return:
        proxies: "neglect == '' ? proxiesOf(object) : []"
        annotations: setOf(effective).transformMap(name, _, annotations.value(object, name).trim())
        refusal: >-
          neglect != '' ? neglect
          : isNginx && nginx.isInSight(object) && tooRisky.hasValue()
          ? tooRisky.value() + ' is above the annotations-risk-level of ' + nginx.title(object)
          : invalidClause(object, readable, 'refused')
        breakage: invalidClause(object, readable, 'unavailable')

    # What a bad value of an annotation does, as a key of annotationValues.invalidValueEffects; '' if it is used.
    effectOf:
      args: [object, name]
      let:
        column: "nginx.controller(object).flags['enable-annotation-validation'] ? 0 : 1"
        effect: annotationNames.knownAnnotations[name].?invalid[?column].orValue('ignored')
      return: "name in annotations.invalidNames(object) && effect != 'unchecked' ? effect : ''"

    invalidClause:
      args: [object, names, effect]
      return: >-
        names.findFirst(name, effectOf(object, name) == effect).optMap(name, 'its ' + name + ' is invalid').orValue('')

    # Files often leave out the controller and its class, so it takes one of those to tell that nothing serves a class.
    unservedReason:
      args: [object]
      let:
        class: classes.ownClass(object)
        mayBeServed: >-
          serving.controllersOf(object).size() > 0 || otherControllers.serve(object)
          || (classes.names.size() == 0 && controllers.inSight.size() == 0)
        reason: unserved.reason(classes.ownRoute(object))
      return: >-
        mayBeServed ? ''
        : class == '' ? 'it has no class, and no controller in sight takes such Ingresses'
        : reason == '' ? '' : 'no controller serves class ' + class + ': ' + reason

    proxiesOf:
      args: [object]
      let:
        found: serving.controllersOf(object)
        running: found.filter(c, !c.stopped)
        names: "[classes.ownClass(object)].filter(name, name != '')"
      return: >-
        !nginx.serves(object) ? [otherProxy(object, names)]
        : running.size() > 0 ? running.map(c, nginxProxy(c, names))
        : [nginxProxy(nginx.controller(object), names)]

    nginxProxy:
      args: [controller, names]
      let:
        isAssumed: controller.name == ''
        offloading: 'isAssumed ? [] : entrances.offloadingEntrances(controller)'
        isBlind: offloading.exists(service, !known(entrances.learnsScheme(controller, service)).orValue(true))
        sources: >-
          [dyn(known(config.settings(controller)).orValue({})), dyn(controller.flags),
            dyn({'endsTlsInFront': offloading.size() > 0, 'takesHttpsForHttp': isBlind})]
      return:
        id: "isAssumed ? 'class ' + names.join() : controllers.title(controller)"
        names: names
        title: "'ingress-nginx' + (controller.version == '' ? '' : ' ' + controller.version)"
        dialect: "'nginx'"
        workloads: >-
          isAssumed ? [] : [{'kind': controller.kind, 'namespace': controller.namespace, 'name': controller.name}]
        settings: sources.transformMapEntry(_, source, source)

    otherProxy:
      args: [object, names]
      let:
        owner: classes.ownController(object)
        servers: >-
          otherControllers.serversOf(classes.ownRoute(object))
          + cluster.seen('otherControllers.servers').filter(server, owner.contains(server.word))
      return:
        id: "'class ' + names.join()"
        names: names
        title: servers[?0].title.orValue(owner)
        dialect: "'specification'"
        workloads: servers.map(server, server.workload).distinct()
        settings: '{}'
