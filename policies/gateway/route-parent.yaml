apiVersion: portcullis/v1
kind: Policy
metadata:
  name: route-parent
spec:
  summary: Each parentRef of a route must name a Gateway or a ListenerSet with a listener that takes it.
  description: >-
    A listener takes a route if its name and port fit the parentRef, it carries that kind of route, its hostname meets
    one of the route's, and it admits the route's namespace. A parent without a namespace is sought in the route's own.
  kinds: [HTTPRoute, GRPCRoute, TLSRoute]
  imports: [certificates, gateways, routes, wording]
  for:
    claim: routes.claims(object)
  let:
    reference: claim.reference
    parentTitle: claim.title
    found: gateways.named(claim.target)
    parent: found.value()
    attachment: routeAttachment(object, reference, parent, gateways.labelsFor(parent, request.namespace))
    obstacle: "found.hasValue() ? attachment.obstacle : ''"
    listenerNames: gateways.listenerNames(attachment.listeners)
    listener: attachment.listeners[0]
  when: '!certificates.isSolverRoute(object)'
  rules:
    - name: missing-parent
      action: warn
      let:
        namesakes: cluster.seen('gateways.byName', claim.target.name).filter(other, other.kind == claim.target.kind)
        home: namesakes[0].metadata.namespace
        mended: 'namesakes.size() == 1 ? optional.of(home) : optional.none()'
        hint: "namesakes.size() == 0 ? '' : ' There is one of that name in namespace ' + home + '.'"
        advice: >-
          namesakes.size() > 0 ? 'Write "namespace: ' + home + '" in this parentRef.'
          : 'Correct the name or the namespace, or create it. To list them: kubectl get -A '
          + claim.target.kind.lowerAscii() + 's.' + claim.target.group
      when: '!found.hasValue()'
      field: 'namesakes.size() > 0 ? reference.namespace : reference.name'
      value: ${mended}
      message: There is no ${parentTitle}.${hint}
      symptom: 404, and the route gets no status at all
      fix: ${advice}

    - name: no-such-listener
      action: warn
      let:
        section: reference.sectionName
        holder: cluster.seen('gateways.setsByListenerName', parentTitle + ' ' + section).first()
        carriers: attachment.listeners.filter(other, object.kind in routeKindsOf(other.protocol))
        offered: "carriers.size() == 0 ? 'none' : gateways.listenerNames(carriers)"
        # One letter parts http from https, and that is no slip to mend by guessing.
        alike: >-
          carriers.map(one, one.name).filter(name, name.replace('https', 'http') != section.replace('https', 'http'))
        meant: nearest(section, alike)
        advice: >-
          holder.optMap(set, 'Name ' + gateways.title(set) + ' as the parent, since that has the listener.')
            .or(meant.optMap(name, 'Write "sectionName: ' + name + '".'))
            .orValue(carriers.size() == 0 ? 'Add that listener to ' + parentTitle + '.'
              : 'Set sectionName to the listener whose protocol and hostname fit this route.')
      when: obstacle == 'section' && has(reference.sectionName)
      field: reference.sectionName
      message: '${parentTitle} has no listener ${section}. Its listeners for ${object.kind}s: ${offered}.'
      symptom: 404; the route's status says Accepted=False with NoMatchingParent
      fix: ${advice}

    - name: no-such-port
      action: warn
      let:
        ports: attachment.listeners.map(other, other.name + ' has ' + string(other.port)).join(', ')
      when: obstacle == 'port'
      field: reference.port
      message: "A parentRef's port is a listener's, not a Service's, and on ${parentTitle} none fits: ${ports}."
      symptom: 404; the route's status says Accepted=False with NoMatchingParent
      fix: 'Remove the port, or write "port: ${listener.port}".'

    - name: kind-not-allowed
      action: warn
      let:
        protocol: "object.kind == 'TLSRoute' ? 'TLS' : 'HTTP or HTTPS'"
        advice: >-
          object.kind in routeKindsOf(listener.protocol)
          ? 'Add {kind: ' + object.kind + '} to allowedRoutes.kinds of listener ' + listener.name + '.'
          : 'Attach it to a listener whose protocol is ' + protocol + '.'
      when: obstacle == 'kind'
      field: reference
      message: Listener ${listenerNames} of ${parentTitle} takes no ${object.kind}.
      symptom: 404; the route's status says Accepted=False with NotAllowedByListeners
      fix: ${advice}

    - name: hostname-not-served
      action: warn
      let:
        offered: wording.namesTitle(attachment.listeners.map(other, other.hostname).distinct())
        wanted: wording.namesTitle(routes.hostnames(object))
        host: routes.hostnames(object)[0]
        hint: >-
          attachment.listeners.exists(other, other.hostname == '*.' + host)
          ? ' A wildcard does not cover its own domain.' : ''
      when: obstacle == 'hostname'
      field: object.spec.hostnames
      message: Listener ${listenerNames} of ${parentTitle} is for ${offered}, not ${wanted}.${hint}
      symptom: 404; the route's status says Accepted=False with NoMatchingListenerHostname
      fix: 'Correct the hostname, or give ${parentTitle} a listener with "hostname: ${host}" and attach to that.'

    - name: namespace-not-allowed
      action: warn
      let:
        selector: listener.?allowedRoutes.namespaces.selector
        labels: wording.describeLabels(selector.?matchLabels.orValue({})).replace(',', ' ')
        admitted: >-
          listener.?allowedRoutes.namespaces.from.orValue('') == 'Selector'
          ? 'namespaces whose labels fit its selector, which ' + request.namespace + "'s do not"
          : 'its own namespace, and this one is in ' + request.namespace
        advice: >-
          labels != '' ? 'Run: kubectl label namespace ' + request.namespace + ' ' + labels
          : selector.hasValue() ? 'Give namespace ' + request.namespace + ' the labels that the selector asks for.'
          : 'On that listener, write "allowedRoutes: {namespaces: {from: All}}", or "from: Selector" with a selector.'
      when: obstacle == 'namespace'
      field: reference
      message: Listener ${listener.name} of ${parentTitle} admits only routes of ${admitted}.
      symptom: 404; the route's status says Accepted=False with NotAllowedByListeners
      fix: ${advice}
