apiVersion: portcullis/v1
kind: Library
metadata:
  name: streams
spec:
  summary: The ConfigMaps that publish TCP and UDP ports through the controller, and their entries.
  imports: [controllers, flag-values, meta, setting-names]
  exports: [entryOf, flagFor, intendedReaders, isEntry, isFromChart, protocolsOf, readers, reserves]

  functions:
    # The flag that names the ConfigMap for `TCP` or `UDP`.
    flagFor:
      args: [protocol]
      return: protocol.lowerAscii() + '-services-configmap'

    # The controllers seen so far that take their ports of a protocol from a ConfigMap.
    readers:
      args: [object, protocol]
      return: settingNames.readers(object, flagFor(protocol))

    # The protocols for which a controller reads a ConfigMap.
    protocolsOf:
      args: [object]
      return: "['TCP', 'UDP'].filter(protocol, size(readers(object, protocol)) > 0)"

    # Whether a key and its value look like a port and the Service to send it to.
    isEntry:
      args: [key, written]
      return: key.matches('^[0-9]{1,5}$') && written.matches('^[a-z0-9-]+/[a-z0-9-]+:[a-z0-9-]+(:|$)')

    # The parts of NAMESPACE/NAME:PORT, as {isWellFormed, namespace, name, port}. The controller trims none of them.
    entryOf:
      args: [written]
      let:
        parts: written.split(':')
      return:
        isWellFormed: written.matches(r'^[^/:\s]+/[^/:\s]+:[^:\s]+(:|$)')
        namespace: meta.keyPrefix(parts[0])
        name: meta.keyName(parts[0])
        port: parts[?1].orValue('')

    # Whether a controller keeps a port for itself, under either protocol. It keeps that of SSL passthrough even while
    # passthrough is off, and its webhook's is not among them.
    reserves:
      args: [controller, port]
      let:
        passthrough: flagValues.controllerPortFlags.findFirst(row, has(row.onlyWith)).value()
        isWebhooks: controller.flags['validating-webhook'].endsWith(':' + string(port))
      return: >-
        port in controller.boundPorts && !isWebhooks
        || controller.flagsKnown && !controller.flags[passthrough.onlyWith] && string(port) == passthrough.default

    # The controllers that an unread ConfigMap was probably meant for: those of its namespace, or any if it has the
    # usual name. There are none while a controller's flags leave a doubt about what it reads.
    intendedReaders:
      args: [object]
      let:
        all: cluster.find('controllers.all')
        near: all.filter(c, c.namespace == meta.namespaceOf(object))
        hasUsualName: meta.name(object) in ['tcp-services', 'udp-services']
      return: '!all.all(c, hasPlainFlags(c)) ? [] : size(near) == 0 && hasUsualName ? all : near'

    hasPlainFlags:
      args: [controller]
      return: >-
        controller.flagsKnown && controller.flags['kubeconfig'] == ''
        && ['TCP', 'UDP'].all(protocol, controller.flags[flagFor(protocol)].matches('^([a-z0-9-]+/[a-z0-9.-]+)?$'))

    # Whether upstream's chart, or one like it, made a ConfigMap. Such a chart adds the flag in the same release.
    isFromChart:
      args: [object]
      return: >-
        meta.name(object).matches('-(tcp|udp)$')
        && ['app.kubernetes.io/instance', 'release'].exists(label, label in meta.labels(object))
