apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-references
spec:
  summary: The objects that the ingress-nginx controller's flags name must exist.
  description: >-
    The same apply may yet create them, and the controller recovers when it does, so absence is a warning. A
    controller with --kubeconfig may look in another cluster.
  consequence: would not start
  kinds: [Workload]
  # prettier-ignore
  imports:
    [classes, command-lines, config-maps, controllers, entrances, flag-values, namespaces, secret-sources, secrets,
     services]
  for:
    controller: controllers.containers(object)
    argument: controller.arguments.filter(a, a.name in flagValues.controllerFlagDefaults)
  let:
    element: controller.container[argument.list][argument.index]
    parts: argument.value.split('/')
    ns: parts[0]
    name: parts[1]
    namesService: argument.name in ['default-backend-service', 'publish-service']
    fatal: "!(argument.name == 'publish-service' && inVersions(controller.version, '0.15.0..0.32.0'))"
    certain: namesService && fatal && controller.published
    looksHere: '!controllers.mayServeAnotherCluster(controller)'
    qualified: "'--' + argument.name + '=' + request.namespace + '/' + parts.last().value()"
    # controller-ignored-arguments reports values with variables, spaces and quotes.
    isPlain: >-
      argument.resolved && !argument.value.contains('$') && !argument.value.contains(' --')
      && !commandLines.isQuoted(argument.value)
    isLast: commandLines.flagArgument(controller.arguments, argument.name).value().position == argument.position
  when: argument.form == 'long' && argument.value != '' && isPlain && isLast
  rules:
    - name: service-without-namespace
      action: deny
      when: certain && size(parts) != 2
      field: element
      message: --${argument.name} needs NAMESPACE/NAME, but gets "${argument.value}".
      symptom: CrashLoopBackOff, "invalid format (namespace/name) found in '${argument.value}'"
      fix: Write ${qualified}

    - name: name-without-namespace
      action: warn
      when: >-
        size(parts) != 2 && !certain
        && (namesService || argument.name.endsWith('configmap') || argument.name == 'default-ssl-certificate')
      field: element
      message: --${argument.name} needs NAMESPACE/NAME, but gets "${argument.value}", so it names nothing.
      symptom: The object has no effect, "invalid format (namespace/name) found in '${argument.value}'"
      fix: Write ${qualified}

    - name: missing-service
      action: warn
      let:
        elsewhere: ns != request.namespace && services.named(request.namespace, name).hasValue()
        effect: >-
          fatal ? 'the controller will exit' : 'Ingresses will get no ADDRESS'
        hint: services.hint(ns, name)
        # What --publish-service wants is the Service in front of these very pods.
        doors: >-
          argument.name == 'publish-service' && ns == request.namespace
          ? entrances.of(controllers.summary(object, controller)).map(s, s.name) : []
        # These serve only a hint, so the first 100 will do.
        nearby: cluster.seen('services.byNamespace', ns)
        meant: nearest(name, nearby.slice(0, math.least(size(nearby), 100)).map(s, s.name)).or(doors[?0])
        advice: >-
          elsewhere ? 'Write ' + qualified
          : meant.hasValue() ? 'Write --' + argument.name + '=' + ns + '/' + meant.value()
          : 'Create the Service ' + name + ' in namespace ' + ns + ', or remove the flag.'
      when: namesService && size(parts) == 2 && !services.named(ns, name).hasValue() && looksHere
      field: element
      message: >-
        --${argument.name} names the Service ${argument.value}, which does not exist, so ${effect}.${hint}
      symptom: CrashLoopBackOff, "no service with name ${name} found in namespace ${ns}"
      fix: ${advice}

    - name: missing-namespace
      action: warn
      let:
        advice: >-
          argument.value.contains(',') ? 'The flag takes one namespace. For several, use --watch-namespace-selector.'
          : 'Run: kubectl create namespace ' + argument.value
      when: >-
        argument.name == 'watch-namespace' && argument.value != request.namespace
        && !cluster.find('namespaces.labels', argument.value).first().hasValue() && looksHere
      field: element
      message: >-
        --watch-namespace names the namespace "${argument.value}", which does not exist, so the controller will exit.
      symptom: CrashLoopBackOff, "No namespace with name ${argument.value} found"
      fix: ${advice}

    - name: foreign-class
      action: warn
      let:
        owner: cluster.seen('classes.controllerByName', argument.value).first().orValue('k8s.io/ingress-nginx')
      when: >-
        argument.name == 'ingress-class' && inVersions(controller.version, '0.31.0..0.51.0')
        && owner != 'k8s.io/ingress-nginx' && looksHere
      field: element
      message: >-
        IngressClass ${argument.value} belongs to ${owner}, and controller ${controller.version} exits unless its class
        says k8s.io/ingress-nginx.
      symptom: >-
        CrashLoopBackOff, "IngressClass with name ${argument.value} is not valid for ingress-nginx (invalid
        Spec.Controller)"
      fix: Choose another --ingress-class, or recreate the IngressClass with spec.controller k8s.io/ingress-nginx.

    - name: missing-certificate
      action: warn
      let:
        hint: secrets.hint(argument.value)
      when: >-
        argument.name == 'default-ssl-certificate' && size(parts) == 2 && secretSources.isMissing(argument.value)
        && looksHere
      field: element
      message: >-
        --default-ssl-certificate names the Secret ${argument.value}, which does not exist.${hint}
      symptom: Browsers are shown the "Kubernetes Ingress Controller Fake Certificate"
      fix: 'Correct the name, or run: kubectl create secret tls ${name} -n ${ns} --cert=tls.crt --key=tls.key'

    # Some manifests name a ConfigMap only so that one can be added later.
    - name: missing-configmap
      action: note
      when: >-
        argument.name == 'configmap' && size(parts) == 2
        && size(cluster.find('configMaps.byId', argument.value, ns)) == 0 && looksHere
      field: element
      message: --configmap names ${argument.value}, which does not exist, so the built-in settings apply.
      symptom: Settings in the ConfigMap have no effect
      fix: If your settings are in another ConfigMap, name that one.
