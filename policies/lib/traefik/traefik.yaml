apiVersion: portcullis/v1
kind: Library
metadata:
  name: traefik
spec:
  summary: The Traefiks that the cluster runs, and what their options say.
  imports: [other-controllers]
  exports: [all, entryPorts, gatewayController, hasProvider, lacksFeatures, option, optionsEndingIn, title]

  data:
    # The controllerName of Traefik's GatewayClass.
    gatewayController: traefik.io/gateway-controller
    # The releases that are known to lack ListenerSets, some filters, and routes to an ExternalName.
    plainReleases: 3.2.0..3.7.9

  let:
    # The running Traefiks seen so far, as otherControllers.servers keeps them.
    all: cluster.seen('otherControllers.servers').filter(server, server.word == 'traefik')

  functions:
    # A Traefik as a message names it: Traefik edge/traefik (3.7.1).
    title:
      args: [server]
      return: >-
        'Traefik ' + server.workload.namespace + '/' + server.workload.name
        + (server.version == '' ? '' : ' (' + server.version + ')')

    # The value of an option, given in lower case and without its dashes; 'true' for one without a value, else ''.
    option:
      args: [server, name]
      return: >-
        server.options.filter(given, given.split('=')[0] == name).last()
          .optMap(given, given.contains('=') ? given.substring(name.size() + 1) : 'true').orValue('')

    # The values of all the options whose names end so, with commas between.
    optionsEndingIn:
      args: [server, ending]
      return: server.options.filter(given, given.contains(ending + '=')).map(given, given.split('=')[1]).join(',')

    # Whether its options switch on a provider, such as kubernetesgateway. Ask only if it is not `inFile`.
    hasProvider:
      args: [server, provider]
      let:
        name: "'providers.' + provider"
      return: >-
        option(server, name) != 'false'
        && (option(server, name) != '' || server.options.exists(given, given.startsWith(name + '.')))

    # The ports of its entry points; empty if its options do not tell them all.
    entryPorts:
      args: [server]
      let:
        addresses: server.options.filter(given, given.matches(r'^entrypoints[.][^.]+[.]address\b'))
        ports: addresses.map(given, given.find(r':\d{1,5}(/tcp|/udp)?$').find(r'\d+'))
      return: "server.inFile || '' in ports ? [] : ports.map(port, int(port))"

    # Whether Traefiks are in sight, and all are of plainReleases.
    lacksFeatures:
      args: [servers]
      return: servers.size() > 0 && servers.all(server, inVersions(server.version, plainReleases))
