apiVersion: portcullis/v1
kind: Library
metadata:
  name: controllers
spec:
  summary: How an ingress-nginx controller is recognised, and which ones the cluster has.
  imports: [command-lines, flag-names, flag-values, images, meta, pods]
  exports: [all, containers, controllerProgram, inSight, mayServeAnotherCluster, otherClusterDoubt, summary, title]

  data:
    # The path of the controller's program in its image.
    controllerProgram: /nginx-ingress-controller
    # Programs that start the next word as it is, and their options.
    launcherWords: [dumb-init, tini, tini-static, catatonit, authbind, --, -g, -s, --single-child, --deep]
    # Programs that may change the environment and the arguments on the way.
    wrapperPattern: '^(ba|a|da|z)?sh$|^env$|[.]sh$|entrypoint'
    # What stands before a word where a shell expects a command, rather than an operand.
    commandStartPattern: (^|[\n;&|(]|\b(exec|then|else|do|dumb-init|tini|authbind)(\s+-\S*)*\s|\b[A-Z_]+=\S*\s)\s*

  checks:
    launcherWords: "value.matches('^[^/ ]+$') ? '' : 'Write one option, or the name of a program without its folder.'"

  let:
    # The summaries of the controllers seen so far. Others may exist, so use this to show that one serves an Ingress,
    # never that none does.
    inSight: cluster.seen('all')

  functions:
    # A controller's summary as a message names it, such as `controller edge/main (1.12.1)`.
    title:
      args: [controller]
      return: >-
        controller.name == '' ? 'ingress-nginx'
        : 'controller ' + controller.namespace + '/' + controller.name
        + (controller.version == '' ? '' : ' (' + controller.version + ')')

    # Every pod of the cluster passes through this filter, so its few tests are written out in place.
    lookalikes:
      args: [object]
      return: >-
        pods.containers(object)
          .filter(c,
            has(c.image) && (c.image.contains('ingress') || forImage(c.image, images.controllerRepositories).hasValue())
            || has(c.args) && controllerProgram in c.args || has(c.command) && controllerProgram in c.command)
          .map(c, describe(object, c))

    # The containers of a workload that run the controller, each as {container, family, version, published, title,
    # start, arguments, flags, flagsKnown, boundPorts} and a few more.
    containers:
      args: [object]
      return: lookalikes(object).filter(c, c.start in ['direct', 'script'])

    # `start` is `direct` when the arguments go to the controller, `script` when a shell or a wrapper stands between,
    # `custom` when its image runs something else, and `none` for another program altogether.
    describe:
      args: [object, container]
      let:
        image: images.describe(container.?image.orValue(''))
        words: commandLine(container, meta.namespaceOf(object))
        program: >-
          words.findFirst(w, w.text.startsWith('/') && w.text.endsWith(controllerProgram) && !w.text.contains(' '))
        programPosition: program.optMap(w, w.position).orValue(-1)
        # Single dashes on an image of no known family point to F5's controller.
        leftToEntrypoint: >-
          image.named && words.all(w, w.list == 'args')
          && (size(words) == 0 || words[0].text.startsWith(image.family == 'other' ? '--' : '-'))
        # In another image, a longer path is more likely a chart or a folder.
        ownStart: >-
          program.hasValue() && (image.named || programPosition == 0 || program.value().text == controllerProgram)
          ? startAt(words, programPosition) : ''
        onlyPrints: words.exists(w, w.text in ['--version', '--help'])
        inScript: image.named && words.exists(w, w.position != programPosition && startsInScript(w.text))
        start: >-
          onlyPrints ? 'none'
          : ownStart != '' ? ownStart
          : leftToEntrypoint && !program.hasValue() ? 'direct'
          : inScript ? 'script'
          : image.family != 'other' ? 'custom'
          : 'none'
        arguments: >-
          start == 'direct' ? parseFlags(words.filter(w, w.position > programPosition), flagNames.controllerFlags) : []
      return:
        container: container
        family: image.family
        version: image.version
        published: image.published
        taggedLikeUpstream: image.taggedLikeUpstream
        untagged: image.untagged
        chroot: image.chroot
        title: "image.version == '' ? 'The controller' : 'Controller ' + image.version"
        start: start
        namesProgram: program.hasValue()
        arguments: arguments
        flagsKnown: start == 'direct' && arguments.all(a, a.resolved || isUnread(a.name))
        flags: >-
          flagValues.controllerFlagDefaults
            .transformMap(name, _, flagValues.flagSetting(arguments, name, image.version))
        boundPorts: "start == 'direct' ? flagValues.portsBoundBy(arguments, image.version) : []"

    # Whether a flag exists, and no policy reads its value.
    isUnread:
      args: [name]
      return: name in flagNames.controllerFlags && !(name in flagValues.controllerFlagDefaults)

    # What the policies of other kinds need to know of one of a workload's `containers`. This is what `all` keeps.
    summary:
      args: [object, controller]
      let:
        declaredOnHost: pods.ports(object).filter(p, p.protocol == 'TCP' && p.hostPort != 0).map(p, p.hostPort)
      return:
        kind: object.kind
        namespace: meta.namespaceOf(object)
        name: meta.name(object)
        image: controller.container.?image.orValue('')
        family: controller.family
        version: controller.version
        stopped: pods.replicas(object) == 0
        labels: pods.labels(object)
        hostNetwork: pods.onHostNetwork(object)
        hostPorts: '(declaredOnHost + (pods.onHostNetwork(object) ? controller.boundPorts : [])).distinct()'
        ports: pods.ports(object)
        boundPorts: controller.boundPorts
        dnsPolicy: podSpecOf(object).?dnsPolicy.orValue('ClusterFirst')
        serviceAccount: pods.account(object)
        configMap: controller.flags['configmap']
        flagsKnown: controller.flagsKnown
        flags: controller.flags

    # How the words of a command line treat the controller that stands at a position among them: `direct`, `script`, or
    # '' where it is the operand of another program, as in `cp /nginx-ingress-controller /out`.
    startAt:
      args: [words, position]
      let:
        others: words.slice(0, position).filter(w, !(commandLines.fileName(w.text) in launcherWords))
        next: words[?(position + 1)].?text.orValue('')
        flagFollows: next.startsWith('--') && next.substring(2).split('=')[0] in flagNames.controllerFlags
      return: >-
        size(others) == 0 ? 'direct'
        : commandLines.fileName(others[0].text).matches(wrapperPattern) || flagFollows ? 'script'
        : ''

    startsInScript:
      args: [text]
      return: >-
        text.matches(commandStartPattern + r'\S*' + controllerProgram + r'(["\s;]|$)')
        && !text.matches(controllerProgram + r'\s+--(version|help)')

    # Whether one of `containers` has a kubeconfig. That may name any cluster, so this one's version and objects say
    # nothing about it.
    mayServeAnotherCluster:
      args: [controller]
      return: commandLines.mentionsFlag(controller.container, 'kubeconfig')

    # The doubt of a rule about this cluster, where one of `containers` is given an address for the API server; else ''.
    otherClusterDoubt:
      args: [controller]
      let:
        hasOwnAddress: >-
          commandLines.mentionsFlag(controller.container, 'apiserver-host')
          || controller.container.?env.orValue([]).exists(e, e.name == 'KUBERNETES_SERVICE_HOST')
      return: >-
        hasOwnAddress ? "That holds if the API server that it is pointed to is this cluster's." : ''

  indexes:
    # The summary of every controller, once for each workload.
    all:
      kinds: [Deployment, DaemonSet, StatefulSet, ReplicaSet, ReplicationController, Pod]
      let:
        # An entry point of someone's own that serves ports most likely ends in the controller.
        found: containers(object) + lookalikes(object).filter(c, c.start == 'custom' && has(c.container.ports))
      when: pods.standsForItsPods(object) && size(found) > 0
      value: summary(object, found[0])
