apiVersion: portcullis/v1
kind: Library
metadata:
  name: gateways
spec:
  summary: Gateways, ListenerSets and their classes.
  imports: [meta, namespaces]
  # prettier-ignore
  exports:
    [apiGroup, byName, bySecret, byTitle, certificateRefs, classNames, classes, controllerOf, eachOnce, gatewayOf,
     isListenerOwner, labelsFor, listenerNames, listeners, named, parentTarget, setsBeside, setsByListenerName, summary,
     targetTitle, title]

  kinds:
    GatewayClass: { group: gateway.networking.k8s.io, versions: [v1, v1beta1], plural: gatewayclasses, scope: Cluster }
    Gateway: { group: gateway.networking.k8s.io, versions: [v1, v1beta1], plural: gateways, scope: Namespaced }
    ListenerSet: { group: gateway.networking.k8s.io, version: v1, plural: listenersets, scope: Namespaced }
    XListenerSet: { group: gateway.networking.x-k8s.io, version: v1alpha1, plural: xlistenersets, scope: Namespaced }

  data:
    # The API group of Gateway API.
    apiGroup: gateway.networking.k8s.io

  let:
    # The names of the cluster's GatewayClasses.
    classNames: cluster.find('allClasses')

  functions:
    # What the indexes keep of one of Gateway API's objects: all but its status, labels and annotations.
    summary:
      args: [object]
      return:
        apiVersion: object.apiVersion
        kind: object.kind
        metadata: >-
          {'namespace': meta.namespaceOf(object), 'name': meta.name(object),
            'creationTimestamp': meta.creationTime(object)}
        spec: dyn(object).?spec.orValue({})

    # An object as messages and indexes name it: Gateway infra/public.
    title:
      args: [object]
      return: object.kind + ' ' + meta.id(object)

    # What referenceTarget gives, as messages and indexes name it.
    targetTitle:
      args: [target]
      return: target.kind + ' ' + target.namespace + '/' + target.name

    # What an object's reference to a parent names.
    parentTarget:
      args: [object, reference]
      return: referenceTarget(object, reference, 'Gateway', apiGroup)

    # Whether an object is a Gateway or a ListenerSet.
    isListenerOwner:
      args: [object]
      return: object.kind in ['Gateway', 'ListenerSet', 'XListenerSet']

    # The summary of the Gateway or ListenerSet that a target names, as an optional. Unknown if none is in sight.
    named:
      args: [target]
      let:
        inSight: cluster.seen('byTitle', targetTitle(target))
      return: "inSight.size() > 0 ? inSight[?0] : cluster.find('byTitle', targetTitle(target), target.namespace)[?0]"

    # The Gateway of a ListenerSet if it is in sight, or a Gateway itself, as an optional.
    gatewayOf:
      args: [parent]
      return: >-
        parent.kind == 'Gateway' ? optional.of(dyn(parent)) : cluster.seen('byTitle', gatewayTitleOf(parent))[?0]

    # The controllerName of the class of a Gateway or a ListenerSet; '' if that is not in sight.
    controllerOf:
      args: [parent]
      return: >-
        gatewayOf(parent).?spec.gatewayClassName.optFlatMap(name, cluster.seen('classes', name)[?0]).?controller
          .orValue('')

    # The listeners of a Gateway or a ListenerSet.
    listeners:
      args: [parent]
      return: dyn(parent).?spec.listeners.orValue([])

    # Some listeners for a message: http, https.
    listenerNames:
      args: [some]
      return: some.map(listener, listener.?name.orValue('')).join(', ')

    # The references to the certificates with which a listener ends TLS. Beside a cloud's certificate, which an option
    # names by its ARN, they are only placeholders.
    certificateRefs:
      args: [listener]
      let:
        hasArn: listener.?tls.options.orValue({}).exists(key, key.endsWith('/certificate-arn'))
      return: >-
        listener.?tls.mode.orValue('') == 'Passthrough' || hasArn ? [] : listener.?tls.certificateRefs.orValue([])

    # The labels of a namespace, for routeAttachment; null unless a parent has a selector and they are in sight.
    labelsFor:
      args: [parent, ns]
      let:
        selects: >-
          listeners(parent).exists(listener, listener.?allowedRoutes.namespaces.selector.hasValue())
          || dyn(parent).?spec.allowedListeners.namespaces.selector.hasValue()
      return: "selects ? dyn(cluster.seen('namespaces.labels', ns))[?0].orValue(null) : null"

    # The other ListenerSets of a ListenerSet's Gateway whose listeners may conflict with its own.
    setsBeside:
      args: [set]
      let:
        keys: listeners(set).map(one, rivalKeys(gatewayTitleOf(set), one)).flatten()
        found: keys.map(key, cluster.seen('setsByPort', key))
        all: atMost(found.flatten(), 500, 'ListenerSets that may conflict')
      return: eachOnce(all, all.map(other, title(other)))

    # A listener conflicts with those of its hostname, and with those of another protocol.
    rivalKeys:
      args: [gatewayTitle, listener]
      let:
        others: "['HTTP', 'TLS', 'TCP'].filter(one, one != carrierOf(listener))"
      return: '[hostKey(gatewayTitle, listener)] + others.map(one, portKey(gatewayTitle, listener, one))'

    # The first item for each key. `keys` has one string for each item.
    eachOnce:
      args: [items, keys]
      let:
        byKey: grouped(items, keys)
      return: 'items.size() < 2 ? items : keys.distinct().map(key, byKey[key][0])'

    # HTTPS and TLS can share a port.
    carrierOf:
      args: [listener]
      return: "listener.protocol == 'HTTPS' ? 'TLS' : listener.protocol"

    portKey:
      args: [gatewayTitle, listener, carrier]
      return: gatewayTitle + ' ' + string(listener.port) + ' ' + carrier

    hostKey:
      args: [gatewayTitle, listener]
      return: portKey(gatewayTitle, listener, carrierOf(listener)) + ' ' + listener.?hostname.orValue('')

    gatewayTitleOf:
      args: [set]
      return: targetTitle(parentTarget(set, dyn(set).?spec.parentRef.orValue({})))

  indexes:
    # The summary of a Gateway or a ListenerSet, by its title.
    byTitle:
      kinds: [Gateway, ListenerSet, XListenerSet]
      keys: title(object)
      value: summary(object)

    # The Gateways and ListenerSets of a name, in any namespace.
    byName:
      kinds: [Gateway, ListenerSet, XListenerSet]
      keys: meta.name(object)
      value: summary(object)

    # The Gateways and ListenerSets that take a certificate from a Secret, by its NAMESPACE/NAME.
    bySecret:
      kinds: [Gateway, ListenerSet, XListenerSet]
      keys: >-
        listeners(object).map(listener, certificateRefs(listener)).flatten()
          .map(reference, reference.?namespace.orValue(meta.namespaceOf(object)) + '/' + reference.?name.orValue(''))
      value: summary(object)

    # The ListenerSets that have a listener, by their Gateway's title, a space and the listener's name.
    setsByListenerName:
      kinds: [ListenerSet, XListenerSet]
      keys: listeners(object).map(listener, gatewayTitleOf(object) + ' ' + listener.?name.orValue(''))
      value: summary(object)

    setsByPort:
      kinds: [ListenerSet, XListenerSet]
      let:
        gateway: gatewayTitleOf(object)
      keys: listeners(object).map(one, [hostKey(gateway, one), portKey(gateway, one, carrierOf(one))]).flatten()
      value: summary(object)

    # A GatewayClass by its name, as {controller, created, refusal}. `refusal` is the reason of an Accepted condition
    # that is not True, or ''.
    classes:
      kinds: [GatewayClass]
      keys: meta.name(object)
      value:
        controller: object.?spec.controllerName.orValue('')
        created: meta.creationTime(object)
        refusal: >-
          object.?status.conditions.orValue([]).findFirst(c, c.type == 'Accepted' && c.status != 'True').?reason
            .orValue('')

    allClasses:
      kinds: [GatewayClass]
      value: meta.name(object)
