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
    [caps, classes, command-lines, config-maps, controllers, entrances, flag-values, namespaces, secret-sources,
     secrets, services]
  for:
    controller: controllers.containers(object)
    argument: controller.arguments.filter(a, a.name in flagValues.controllerFlagDefaults)
  let:
    container: controller.container
    parts: argument.value.split('/')
    namesService: argument.name in ['default-backend-service', 'publish-service']
    fatal: "!(argument.name == 'publish-service' && inVersions(controller.version, '0.15.0..0.32.0'))"
    certain: namesService && fatal && controller.published
    looksHere: '!controllers.mayServeAnotherCluster(controller)'
    qualified: "'--' + argument.name + '=' + request.namespace + '/' + parts.last().value()"
  # controller-ignored-arguments reports values with variables, spaces and quotes.
  when: >-
    argument.form == 'long' && argument.resolved && argument.value != '' && !argument.value.contains('$')
    && !argument.value.contains(' --') && !commandLines.isQuoted(argument.value)
    && commandLines.flagArgument(controller.arguments, argument.name).value().position == argument.position
  rules:
    - name: service-without-namespace
      action: deny
      when: certain && size(parts) != 2
      field: container[argument.list][argument.index]
      message: --${argument.name} needs NAMESPACE/NAME, but gets "${argument.value}".
      symptom: CrashLoopBackOff, "invalid format (namespace/name) found in '${argument.value}'"
      fix: Write ${qualified}

    - name: name-without-namespace
      action: warn
      when: >-
        size(parts) != 2 && !certain
        && (namesService || argument.name.endsWith('configmap') || argument.name == 'default-ssl-certificate')
      field: container[argument.list][argument.index]
      message: --${argument.name} needs NAMESPACE/NAME, but gets "${argument.value}", so it names nothing.
      symptom: The object has no effect, "invalid format (namespace/name) found in '${argument.value}'"
      fix: Write ${qualified}

    - name: missing-service
      action: warn
      let:
        elsewhere: parts[0] != request.namespace && services.named(request.namespace, parts[1]).hasValue()
        effect: >-
          fatal ? 'the controller will exit' : 'Ingresses will get no ADDRESS'
        hint: services.hint(parts[0], parts[1])
        # What --publish-service wants is the Service in front of these very pods.
        doors: >-
          argument.name == 'publish-service' && parts[0] == request.namespace
            ? entrances.of(controllers.summary(object, controller)).map(s, s.name)
          : []
        meant: >-
          nearest(parts[1], caps.firstFew(cluster.seen('services.byNamespace', parts[0])).map(s, s.name)).or(doors[?0])
        serviceName: parts[1]
        serviceNamespace: parts[0]
        advice: >-
          elsewhere ? 'Write ' + qualified
          : meant.hasValue() ? 'Write --' + argument.name + '=' + parts[0] + '/' + meant.value()
          : 'Create the Service ' + parts[1] + ' in namespace ' + parts[0] + ', or remove the flag.'
      when: namesService && size(parts) == 2 && !services.named(parts[0], parts[1]).hasValue() && looksHere
      field: container[argument.list][argument.index]
      message: >-
        --${argument.name} names the Service ${argument.value}, which does not exist, so ${effect}.${hint}
      symptom: CrashLoopBackOff, "no service with name ${serviceName} found in namespace ${serviceNamespace}"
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
      field: container[argument.list][argument.index]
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
      field: container[argument.list][argument.index]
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
        secretNamespace: parts[0]
        secretName: parts[1]
      when: >-
        argument.name == 'default-ssl-certificate' && size(parts) == 2 && secretSources.isMissing(argument.value)
        && looksHere
      field: container[argument.list][argument.index]
      message: >-
        --default-ssl-certificate names the Secret ${argument.value}, which does not exist.${hint}
      symptom: Browsers are shown the "Kubernetes Ingress Controller Fake Certificate"
      fix: >-
        Correct the name, or run: kubectl create secret tls ${secretName} -n ${secretNamespace} --cert=tls.crt
        --key=tls.key

    # Some manifests name a ConfigMap only so that one can be added later.
    - name: missing-configmap
      action: note
      when: >-
        argument.name == 'configmap' && size(parts) == 2
        && size(cluster.find('configMaps.byId', argument.value, parts[0])) == 0 && looksHere
      field: container[argument.list][argument.index]
      message: --configmap names ${argument.value}, which does not exist, so the built-in settings apply.
      symptom: Settings in the ConfigMap have no effect
      fix: If your settings are in another ConfigMap, name that one.
