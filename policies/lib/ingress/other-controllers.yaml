apiVersion: portcullis/v1
kind: Library
metadata:
  name: other-controllers
spec:
  summary: Which Ingresses a controller other than ingress-nginx serves.
  imports: [classes, meta, platforms, pods, prefixes, services, serving]
  exports:
    [addressedClasslessIngresses, classlessServer, inSight, portsRoutedTo, serve, servers, serversOf, worksAsField]

  data:
    # Other controllers, by a pattern for their image's repository. `word` is in the spec.controller of the controller's
    # IngressClass, and `classless` says that it serves Ingresses without a class unless it is told one.
    otherControllerImages:
      '(^|[/-])traefik(-hub)?$': { title: Traefik, word: traefik, classless: true }
      haproxytech/kubernetes-ingress$: { title: HAProxy, word: haproxy, classless: true }
      /haproxy-ingress$: { title: HAProxy Ingress, word: haproxy, classless: false }
      /contour$: { title: Contour, word: contour, classless: true }
      /skipper$: { title: Skipper, word: skipper, classless: true }
      /ingress-gce(-glbc)?(-amd64|-arm64)?$: { title: Google Cloud's controller, word: gce, classless: true }
      /k8s-bigip-ctlr$: { title: F5's BIG-IP controller, word: f5, classless: true }
      /higress$: { title: Higress, word: higress, classless: false }
      kong/kubernetes-ingress-controller$: { title: Kong, word: kong, classless: false }
      /nginx(-plus)?-ingress$: { title: F5's NGINX Ingress Controller, word: nginx.org, classless: false }
    # Words in the classes of controllers that, like ingress-nginx, find a Service's port by its targetPort too.
    targetPortReaders: [haproxy-ingress, azure/application-gateway, azure-application-gateway]

  checks:
    otherControllerImages: >-
      !isRe2(key) ? 'Its key is not a regular expression in RE2 syntax.'
      : has(value.title) && has(value.word) && has(value.classless) ? ''
      : 'It needs title, word and classless.'

  let:
    # The other ingress controllers that run in the cluster, as words of classes.otherControllerWords; F5's is 'nginx'.
    inSight: cluster.find('imageWords').flatten()

  functions:
    # Whether another controller in sight serves an Ingress, and no running ingress-nginx does. Use it only to make a
    # rule quieter.
    serve:
      args: [object]
      let:
        own: serving.controllersOf(object)
        owner: classes.ownController(object)
        ownsClass: own.size() == 0 && owner != '' && !owner.contains('ingress-nginx')
        cloudTakesIt: >-
          classes.ownClass(object) == ''
          && (prefixes.hasGoogleAnnotations(object) || cluster.seen('platforms.classlessNodes').size() > 0)
      return: own.all(c, c.stopped) && (ownsClass || serversOf(classes.ownRoute(object)).size() > 0 || cloudTakesIt)

    # The name of a controller that would serve an Ingress without a class, and that has no IngressClass which the
    # Ingress could be given; or ''.
    classlessServer:
      args: [object]
      let:
        clouds: cluster.find('platforms.classlessNodes')
        server: cluster.find('servers').findFirst(s, '' in s.classes && !hasIngressClass(s))
      return: >-
        prefixes.hasGoogleAnnotations(object) ? "GKE's controller"
        : clouds.size() > 0 ? clouds[0] + "'s controller"
        : server.optMap(s, s.title).orValue('')

    hasIngressClass:
      args: [server]
      return: cluster.list('IngressClass').exists(class, class.?spec.controller.orValue('').contains(server.word))

    # The other controllers in sight that serve a route, as {title, word, classes, classControllers}.
    serversOf:
      args: [route]
      return: >-
        cluster.seen('servers')
          .filter(server, classes.routeClass(route) in server.classes && !lacksClass(server, route)
            || classes.controllerOf(route.className) in server.classControllers)

    # Traefik takes an ingressClassName only through its IngressClass.
    lacksClass:
      args: [server, route]
      return: >-
        server.word == 'traefik' && route.className != '' && !('' in server.classes && server.classControllers != [])
        && known(cluster.find('classes.controllerByName', route.className)) == optional.of([])

    # Whether a route's class annotation would reach a running ingress-nginx if it were written as
    # spec.ingressClassName.
    worksAsField:
      args: [route]
      let:
        moved: "{'namespace': route.namespace, 'className': route.classAnnotation, 'classAnnotation': ''}"
      return: >-
        route.className == '' && classes.controllerOf(route.classAnnotation) != ''
        && serving.controllersFor(moved).exists(c, !c.stopped)

    # Whether the controller of a route is known to go by a Service port's number and name alone.
    ignoresTargetPorts:
      args: [route]
      let:
        class: classes.routeClass(route)
        owner: classes.controllerOf(class)
        mayReadThem: targetPortReaders.exists(name, (owner + ' ' + class).contains(name))
        hasOtherServer: serversOf(route).exists(server, server.title != 'HAProxy Ingress')
        isNamedForOther: >-
          owner != '' ? classes.isForeign(owner) || owner.startsWith('nginx.org/')
          : classes.isForeign(class) && !class.contains('haproxy')
      return: serving.controllersFor(route).size() == 0 && !mayReadThem && (hasOtherServer || isNamedForOther)

    # The ports of a Service that a backend's port stands for, as the controller of a route reads it.
    portsRoutedTo:
      args: [service, port, route]
      let:
        named: services.portsNamed(service, port)
        proper: named.filter(p, string(p.?port.orValue(0)) == port || p.?name.orValue('') == port)
      return: 'proper.size() == named.size() || ignoresTargetPorts(route) ? proper : named'

    # The values of the flags or variables whose names end in a pattern, in `settings` as the index below makes it.
    settingValues:
      args: [settings, name]
      return: >-
        settings.findAll(name + r'[= ][^\s-]\S*').map(found, found.replace(' ', '=').split('=')[1].split(',')).flatten()

    # The entries of otherControllerImages that a container's image matches, as {container, product}.
    productsIn:
      args: [container]
      let:
        repository: parseImage(container.image).repository
      return: >-
        otherControllerImages.filter(ending, repository.matches(ending))
          .map(ending, {'container': container, 'product': otherControllerImages[ending]})

  indexes:
    # The other controllers that run. `classes` are the class names that one serves, with '' for none, and
    # `classControllers` the values of an IngressClass's spec.controller that it answers to beside its own. `options`
    # are Traefik's providers and entry points, unless it has them `inFile`. `line` is a release such as 3.7.
    servers:
      kinds: [Deployment, DaemonSet, StatefulSet]
      let:
        found: pods.containers(object).filter(c, has(c.image)).map(c, productsIn(c)).flatten()
        container: found[0].container
        product: found[0].product
        words: commandLine(container, object.metadata.namespace).map(word, word.text)
        variables: container.?env.orValue([]).map(e, e.name + '=' + string(e.?value.orValue('')))
        settings: (words + variables).join(' ').lowerAscii().replace('_', '.')
        # Traefik has had a provider for ingress-nginx's classes since 3.5. A configuration file may switch it on.
        inFile: product.word == 'traefik' && (!settings.contains('providers.') || settings.contains('--configfile'))
        providerIsOn: >-
          settings.contains('providers.kubernetesingressnginx')
          && !('false' in settingValues(settings, 'providers[.]kubernetesingressnginx'))
        standsInForNginx: "inFile ? !inVersions(parseImage(container.image).tag, '..3.4') : providerIsOn"
        givenClasses: settingValues(settings, 'ingress[.-]?class(?:[.-]name)?')
        givenControllers: settingValues(settings, 'ingressnginx[.]controllerclass')
        readsIngresses: product.word != 'traefik' || inFile || settings.matches(r'providers[.]kubernetesingress\b')
        classless: >-
          (product.classless && readsIngresses && givenClasses.size() == 0)
          || settings.matches(r'(without-?class|empty-class)(=true|\s|$)')
      when: pods.replicas(object) != 0 && found.size() > 0
      value:
        title: product.title
        word: product.word
        workload: "{'kind': object.kind, 'namespace': meta.namespaceOf(object), 'name': meta.name(object)}"
        version: releaseIn(parseImage(container.image).tag)
        line: parseImage(container.image).tag.find(r'\d+[.]\d+')
        inFile: inFile
        options: "product.word == 'traefik' ? settings.findAll(r'(providers|entrypoints)[.]\\S+') : []"
        classes: >-
          givenClasses + (classless ? [''] : [])
          + (standsInForNginx && !settings.contains('ingressnginx.ingressclass=') ? ['nginx'] : [])
        classControllers: >-
          !standsInForNginx ? [] : givenControllers.size() > 0 ? givenControllers : ['k8s.io/ingress-nginx']

    # The Ingresses that have an address but no class, as NAMESPACE/NAME. Something serves them as they are, or once
    # did.
    addressedClasslessIngresses:
      kinds: [Ingress]
      when: classes.ownClass(object) == '' && object.?status.loadBalancer.ingress.orValue([]).size() > 0
      value: object.metadata.namespace + '/' + object.metadata.name

    # The words for other controllers in the images of a workload. Cilium is left out: it runs in many clusters without
    # serving Ingresses, and brings an IngressClass where it does.
    imageWords:
      kinds: [Deployment, DaemonSet]
      let:
        images: podSpec.?containers.orValue([]).map(c, c.?image.orValue('')).join(' ')
        words: >-
          classes.otherControllerWords.filter(word, images.contains(word) && word != 'cilium')
          + (images.matches('nginx(-plus)?-ingress[:@]') ? ['nginx'] : [])
      when: words.size() > 0
      value: words
