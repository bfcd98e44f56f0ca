apiVersion: portcullis/v1
kind: Library
metadata:
  name: proxies
spec:
  summary: Which proxies serve an Ingress, and what they read there. `portcullis trace` and `compare` route by this.
  # prettier-ignore
  imports:
    [annotation-names, annotations, backend-tls, classes, config, controllers, entrances, guards, ingress, meta, nginx,
     other-controllers, prefixes, secret-sources, serving, successors, traefik, traefik-providers, unserved]
  exports: [guardsAt, isAwaited, ofClasses, readingsOf, traefiks]

  data:
    # Stands in for a Traefik whose workload is not in sight.
    unseenTraefik: { line: '', version: '', inFile: true, options: [] }

  let:
    # The readings of an Ingress that has nothing but a class, for each IngressClass.
    ofClasses: >-
      known(classes.names).orValue([])
        .map(name, readingsOf(dyn({'metadata': {}, 'spec': {'ingressClassName': name}}))).flatten()
    # The proxies that may serve Traefik's Gateways.
    traefiks: '(traefik.all.size() > 0 ? traefik.all : [dyn(unseenTraefik)]).map(server, traefikProxy(server, []))'

  functions:
    # What each proxy makes of an Ingress, as {proxy, provider, annotations, guards, refusal, breakage}. `annotations`
    # are those for ingress-nginx that take effect. `refusal` says why it is left out, and `breakage` why it gives 503.
    readingsOf:
      args: [object]
      let:
        neglect: known(unservedReason(object)).orValue('')
        byTraefik: traefikReadings(object)
        wasNginx: classes.ownController(object).contains('ingress-nginx') || classes.ownClass(object) == 'nginx'
        former: nginxProxy(nginx.controller(object), namesOf(object), true)
      return: >-
        neglect != '' ? [reading(null, '', {}, [], neglect, '')]
        : nginx.serves(object) ? nginxReadings(object) + byTraefik
        : byTraefik.size() == 0 ? [reading(otherProxy(object), '', {}, otherGuards(object), '', '')]
        : byTraefik + (wasNginx ? [reading(former, '', written(object), [], '', '')] : [])

    reading:
      args: [proxy, provider, read, found, refusal, breakage]
      return:
        { proxy: proxy, provider: provider, annotations: read, guards: found, refusal: refusal, breakage: breakage }

    namesOf:
      args: [object]
      return: "[classes.ownClass(object)].filter(name, name != '')"

    written:
      args: [object]
      return: setOf(prefixes.standardNames(object)).transformMap(name, _, prefixes.standardValue(object, name).trim())

    nginxReadings:
      args: [object]
      let:
        controller: nginx.controller(object)
        running: serving.controllersOf(object).filter(c, !c.stopped)
        readable: >-
          annotations.names(object)
            .filter(name, name in annotationNames.knownAnnotations && annotationNames.isReadBy(controller, name))
        dropsSnippets: nginx.isInSight(object) && !config.allowsSnippets(controller)
        effective: >-
          readable.filter(name, effectOf(object, name) == '' && !(dropsSnippets && name.endsWith('-snippet')))
        values: setOf(effective).transformMap(name, _, annotations.value(object, name).trim())
        tooRisky: readable.findFirst(name, config.riskOf(name, controller) > config.riskLevelOf(controller))
        refusal: >-
          nginx.isInSight(object) && tooRisky.hasValue()
          ? tooRisky.value() + ' is above the annotations-risk-level of ' + nginx.title(object)
          : invalidClause(object, readable, 'refused')
        breakage: invalidClause(object, readable, 'unavailable')
      return: >-
        (running.size() > 0 ? running : [controller])
          .map(c, reading(nginxProxy(c, namesOf(object), false), '', values, [], refusal, breakage))

    # A Traefik with a configuration file is taken to stand in for ingress-nginx where nothing else serves the class.
    traefikReadings:
      args: [object]
      let:
        route: classes.ownRoute(object)
        inSight: traefikProviders.plainFor(route).filter(server, !server.inFile || !nginx.serves(object))
        isMeant: >-
          classes.ownController(object) == traefikProviders.plainController
          || classes.ownController(object) == '' && classes.ownClass(object) == 'traefik'
        plain: 'traefik.all.size() == 0 && isMeant ? [dyn(unseenTraefik)] : inSight'
        front: guards.ofBalancer('Traefik') + guards.ofBackends(ingress.services(object))
        presumed: >-
          nginx.serves(object) || plain.size() > 0 ? [] : otherControllers.serversOf(route).filter(one, one.inFile)
      return: >-
        plain.map(server, reading(traefikProxy(server, namesOf(object)), 'plain', {}, front, '', ''))
        + (traefikProviders.compatibleFor(route) + presumed).map(server,
          reading(traefikProxy(server, namesOf(object)), 'compatible',
            written(object).transformMap(name, value, traefikProviders.reads(server, name), value), front, '', ''))

    traefikProxy:
      args: [server, names]
      return:
        id: "has(server.workload) ? traefik.title(server) : 'Traefik'"
        names: names
        title: "'Traefik' + (server.version == '' ? '' : ' ' + server.version)"
        dialect: "'traefik'"
        workloads: '[?server.?workload]'
        settings: traefikSettings(server)

    traefikSettings:
      args: [server]
      let:
        names: "server.inFile ? [] : server.options.map(given, given.split('=')[0])"
        traits: >-
          {'optionsKnown': !server.inFile, 'isEarly': traefikProviders.isEarly(server),
            'opensWithoutSecret': traefikProviders.opensWithoutSecret(server),
            'refusesOddRewrites': inVersions(server.version, '3.7.8..'),
            'servesGateways': server.inFile || traefik.hasProvider(server, 'kubernetesgateway')}
      return: >-
        [dyn(setOf(names).transformMap(name, _, traefik.option(server, name))), dyn(traits)]
          .transformMapEntry(_, source, source)

    # What a bad value of an annotation does, as a key of annotationValues.invalidValueEffects; '' if it is used.
    effectOf:
      args: [object, name]
      let:
        effect: annotations.effectOf(object, name)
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

    # A controller as a proxy of the routing model. With `isFormer` it no longer runs, and is kept for `compare`.
    nginxProxy:
      args: [controller, names, isFormer]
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
        isFormer: isFormer
        workloads: >-
          isAssumed ? [] : [{'kind': controller.kind, 'namespace': controller.namespace, 'name': controller.name}]
        settings: sources.transformMapEntry(_, source, source)

    otherProxy:
      args: [object]
      let:
        names: namesOf(object)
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

    otherGuards:
      args: [object]
      return: "successors.guardsOfIngress(object, successors.ofIngress(object), {'origin': 'file'})"

    # What protects a {route, rule, parent, listener}, apart from Traefik's Middlewares, which the model follows itself.
    guardsAt:
      args: [place]
      return: >-
        guards.ofRule(place.route, place.rule).filter(guard, !guard.cause.startsWith('Middleware '))
        + guards.onListeners(place.route, place.rule, place.parent, [place.listener], {'origin': 'file'})
        + (successors.ofParent(place.parent) == 'traefik' ? guards.ofBalancer('Traefik') : [])

    # Whether something in sight will create a Secret or a ConfigMap, of which only the kind and metadata are given.
    isAwaited:
      args: [object]
      return: >-
        backendTls.isMade(meta.name(object))
        || object.kind == 'Secret' && !known(secretSources.isMissing(meta.id(object))).orValue(true)
