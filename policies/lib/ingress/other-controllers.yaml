apiVersion: portcullis/v1
kind: Library
metadata:
  name: other-controllers
spec:
  summary: Which Ingresses a controller other than ingress-nginx serves.
  imports: [classes, platforms, pods, prefixes, services, serving]
  exports: [addressedClasslessIngresses, classlessServer, inSight, portsRoutedTo, serve, serversOf, worksAsField]

  data:
    # By the end of the image's repository. `word` is in the spec.controller of its IngressClass, and `classless` says
    # that it serves Ingresses without a class unless it is told one.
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
    # Like ingress-nginx, these find a Service's port by its targetPort too.
    targetPortReaders: [haproxy-ingress, azure/application-gateway, azure-application-gateway]

  let:
    inSight: cluster.find('imageWords').flatten()

  functions:
    # No ingress-nginx runs for this Ingress, and something else in sight serves it. This only ever makes rules quieter.
    serve:
      args: [object]
      return: >-
        !serving.controllersOf(object).exists(c, !c.stopped)
        && (serving.controllersOf(object).size() == 0 && classes.ownController(object) != ''
          && !classes.ownController(object).contains('ingress-nginx')
          || serversOf(classes.ownRoute(object)).size() > 0
          || classes.ownClass(object) == ''
            && (prefixes.hasGoogleAnnotations(object) || cluster.seen('platforms.classlessNodes').size() > 0))

    # The controller that serves an Ingress without a class and has no IngressClass that could be given to it, or ''.
    classlessServer:
      args: [object]
      return: >-
        prefixes.hasGoogleAnnotations(object) ? "GKE's controller"
        : cluster.find('platforms.classlessNodes').size() > 0
          ? cluster.find('platforms.classlessNodes')[0] + "'s controller"
        : cluster.find('servers')
            .filter(server, '' in server.classes
              && !cluster.list('IngressClass')
                  .exists(class, class.?spec.controller.orValue('').contains(server.word)))[?0].title.orValue('')

    serversOf:
      args: [route]
      return: >-
        cluster.seen('servers')
          .filter(server, classes.routeClass(route) in server.classes
            || classes.controllerOf(route.className) in server.classControllers)

    # Whether a class that is given as an annotation is an IngressClass that a running ingress-nginx serves.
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
      return: >-
        serving.controllersFor(route).size() == 0
        && !targetPortReaders.exists(name, (owner + ' ' + class).contains(name))
        && (serversOf(route).exists(server, server.title != 'HAProxy Ingress')
          || (owner != '' ? classes.isForeign(owner) || owner.startsWith('nginx.org/')
            : classes.isForeign(class) && !class.contains('haproxy')))

    # The ports of a Service that a backend's port stands for, to the controller of a route.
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

  indexes:
    # `classes` are the class names that it serves, with '' for none, and `classControllers` the values of an
    # IngressClass's spec.controller that it answers to beside its own.
    servers:
      kinds: [Deployment, DaemonSet, StatefulSet]
      let:
        found: >-
          pods.containers(object).filter(c, has(c.image))
            .map(c, otherControllerImages.filter(ending, parseImage(c.image).repository.matches(ending))
                .map(ending, {'container': c, 'product': otherControllerImages[ending]})).flatten()
        container: found[0].container
        product: found[0].product
        settings: >-
          (commandLine(container, object.metadata.namespace).map(word, word.text)
            + container.?env.orValue([]).map(e, e.name + '=' + string(e.?value.orValue(''))))
            .join(' ').lowerAscii().replace('_', '.')
        # Traefik has had a provider for ingress-nginx's classes since 3.5. A configuration file may switch it on.
        inFile: product.word == 'traefik' && !settings.contains('providers.')
        standsInForNginx: >-
          inFile ? !inVersions(parseImage(container.image).tag, '..3.4')
          : settings.contains('providers.kubernetesingressnginx')
            && !('false' in settingValues(settings, 'providers[.]kubernetesingressnginx'))
        givenClasses: settingValues(settings, 'ingress[.-]?class(?:[.-]name)?')
        givenControllers: settingValues(settings, 'ingressnginx[.]controllerclass')
        readsIngresses: product.word != 'traefik' || inFile || settings.matches(r'providers[.]kubernetesingress\b')
        classless: >-
          product.classless && readsIngresses && givenClasses.size() == 0
          || settings.matches(r'(without-?class|empty-class)(=true|\s|$)')
      when: pods.replicas(object) != 0 && found.size() > 0
      value:
        title: product.title
        word: product.word
        classes: >-
          givenClasses + (classless ? [''] : [])
          + (standsInForNginx && !settings.contains('ingressnginx.ingressclass=') ? ['nginx'] : [])
        classControllers: >-
          !standsInForNginx ? [] : givenControllers.size() > 0 ? givenControllers : ['k8s.io/ingress-nginx']

    # Something serves these as they are, or once did.
    addressedClasslessIngresses:
      kinds: [Ingress]
      when: classes.ownClass(object) == '' && object.?status.loadBalancer.ingress.orValue([]).size() > 0
      value: object.metadata.namespace + '/' + object.metadata.name

    # Other ingress controllers that run here, as words of otherControllerWords; F5's is 'nginx'. Cilium runs
    # in many clusters without serving Ingresses, and brings an IngressClass where it does.
    imageWords:
      kinds: [Deployment, DaemonSet]
      let:
        images: podSpec.?containers.orValue([]).map(c, c.?image.orValue('')).join(' ')
        words: >-
          classes.otherControllerWords.filter(word, images.contains(word) && word != 'cilium')
          + (images.matches('nginx(-plus)?-ingress[:@]') ? ['nginx'] : [])
      when: words.size() > 0
      value: words
