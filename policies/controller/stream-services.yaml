apiVersion: portcullis/v1
kind: Policy
metadata:
  name: stream-services
spec:
  summary: Each entry of tcp-services and udp-services must lead from a free port to a port of a Service.
  description: The controller skips an entry that it cannot use, and serves the others.
  kinds: [ConfigMap]
  imports: [controllers, services, setting-names, streams]
  for:
    key: object.?data.orValue({})
  let:
    protocols: streams.protocolsOf(object)
    # Where one ConfigMap serves both, an entry needs to work for only one.
    protocol: protocols[0]
    readers: streams.readers(object, protocol)
    title: controllers.title(readers[0])
    written: object.data[key]
    entry: streams.entryOf(written)
    id: entry.namespace + '/' + entry.name
    isPort: key.matches('^[0-9]{1,9}$')
    isReserved: isPort && readers.all(c, streams.reserves(c, int(key)))
    isUsable: isPort && !isReserved && entry.isWellFormed
    isWatched: readers.exists(c, c.flags['watch-namespace'] in ['', entry.namespace])
    service: services.named(entry.namespace, entry.name)
    # A ConfigMap may hold the controller's settings too.
    holdsSettings: size(settingNames.readers(object, 'configmap')) > 0
  when: size(protocols) > 0 && readers.all(c, settingNames.isDescribed(c))
  rules:
    - name: invalid-port
      action: warn
      let:
        outcome: >-
          isPort ? 'nginx refuses it, so no Ingress of ' + title + ' gets updates.' : 'The controller skips the entry.'
      when: 'isPort ? int(key) < 1 || int(key) > 65535 : !holdsSettings'
      field: object.data[key]
      message: The key ${key} is no port from 1 to 65535. ${outcome}
      symptom: Connection refused, "is not a valid ${protocol} port number"
      fix: 'Use the port to listen on as the key, as in "5432": shop/db:5432.'

    - name: reserved-port
      action: warn
      when: isReserved
      field: object.data[key]
      message: Port ${key} is one that ${title} keeps for itself, so it skips the entry.
      symptom: >-
        "Port ${key} cannot be used for ${protocol} stream services. It is reserved for the Ingress controller."
      fix: Use another port as the key, and lead port ${key} of a Service to that one.

    - name: malformed
      action: warn
      let:
        mended: written.findAll(r'\S+').join('')
        advice: "streams.entryOf(mended).isWellFormed ? mended : 'NAMESPACE/SERVICE:PORT'"
      when: isPort && !isReserved && !entry.isWellFormed && written != ''
      field: object.data[key]
      message: >-
        Port ${key} leads to ${strings.quote(written)}, which is not NAMESPACE/SERVICE:PORT, so ${title} skips it.
      symptom: Connection refused, with "Invalid Service reference" or "invalid format (namespace/name)" in the log
      fix: Set it to "${advice}".

    - name: unwatched-namespace
      action: warn
      let:
        watched: readers[0].flags['watch-namespace']
      when: isUsable && !isWatched && watched.matches('^[a-z0-9-]+$')
      field: object.data[key]
      message: Port ${key} leads to the Service ${id}, but ${title} sees only namespace ${watched}.
      symptom: Connection refused, "Error getting Service"
      fix: Move the Service to namespace ${watched}, or remove the controller's --watch-namespace.

    - name: missing-service
      action: warn
      let:
        hint: services.hint(entry.namespace, entry.name)
      when: isUsable && isWatched && !service.hasValue()
      field: object.data[key]
      message: Port ${key} leads to the Service ${id}, which does not exist, so the port stays closed.${hint}
      symptom: Connection refused, "Error getting Service"
      fix: Create the Service ${entry.name} in namespace ${entry.namespace}, or correct the entry.

    - name: missing-port
      action: warn
      let:
        offered: service.value().ports.filter(p, p.?protocol.orValue('TCP') in protocols)
        # Unlike an Ingress, an entry cannot name a targetPort.
        isOffered: offered.exists(p, string(p.port) == entry.port || p.?name.orValue('') == entry.port)
        meant: offered.findFirst(p, string(services.targetOf(p)) == entry.port).or(offered.first())
        advice: >-
          meant.optMap(p, 'Set it to "' + written.replace(':' + entry.port, ':' + string(p.port), 1) + '".')
            .orValue('Give the Service a port with protocol ' + protocol + '.')
      when: isUsable && isWatched && service.hasValue() && !isOffered
      field: object.data[key]
      message: >-
        Port ${key} leads to ${protocol} port ${entry.port} of the Service ${id}, whose ports are
        ${services.portsTitle(service.value())}. The port stays closed.
      symptom: Connection refused, "does not have any active Endpoint for ${protocol} port ${entry.port}"
      fix: ${advice}
