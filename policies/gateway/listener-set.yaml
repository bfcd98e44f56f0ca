apiVersion: portcullis/v1
kind: Policy
metadata:
  name: listener-set
spec:
  summary: A ListenerSet needs a Gateway that admits it, and listeners that no earlier one has taken.
  description: A Gateway admits no ListenerSet until its allowedListeners say so.
  kinds: [ListenerSet, XListenerSet]
  imports: [gateways]
  let:
    target: gateways.parentTarget(object, object.spec.parentRef)
    gatewayTitle: gateways.targetTitle(target)
    found: gateways.named(target)
    gateway: found.value()
    isAdmitted: admitsListenerSet(gateway, object, gateways.labelsFor(gateway, request.namespace))
  when: object.?spec.parentRef.hasValue() && target.kind == 'Gateway'
  rules:
    - name: missing-gateway
      action: warn
      let:
        namesake: cluster.seen('gateways.byName', target.name).findFirst(other, other.kind == 'Gateway')
        advice: >-
          namesake.optMap(other, 'Write "namespace: ' + other.metadata.namespace + '" in parentRef.')
            .orValue('Correct the name or the namespace, or create it.')
      when: '!found.hasValue()'
      field: object.spec.parentRef
      message: There is no ${gatewayTitle}.
      symptom: Its ports stay closed, and its status stays at "Waiting for controller"
      fix: ${advice}

    - name: not-allowed
      action: warn
      let:
        from: "target.namespace == request.namespace ? 'Same' : 'All'"
      when: found.hasValue() && !isAdmitted
      field: object.spec.parentRef
      message: ${gatewayTitle} admits no ListenerSet of namespace ${request.namespace}.
      symptom: Its ports stay closed; its status says Accepted=False with NotAllowed
      fix: >-
        Under the Gateway's spec, write "allowedListeners: {namespaces: {from: ${from}}}", or "from: Selector" with a
        selector that fits this namespace.

    - name: listener-taken
      action: warn
      for:
        lost: 'found.hasValue() && isAdmitted ? displaced.filter(one, gateways.title(one.set) == ownTitle) : []'
      let:
        ownTitle: gateways.title(object)
        earlier: >-
          gateways.setsBeside(object).filter(set, isSenior(set, object)
            && admitsListenerSet(gateway, set, gateways.labelsFor(gateway, set.metadata.namespace)))
        displaced: displacedListeners(gateway, earlier + [dyn(object)])
        holderTitle: gateways.title(lost.holder)
        shared: "lost.rival.protocol == lost.listener.protocol ? 'and hostname' : 'for ' + lost.rival.protocol"
      field: lost.listener
      message: Listener ${lost.rival.name} of ${holderTitle} already has this port ${shared}, and comes first.
      symptom: This listener is not served; its status says Conflicted with HostnameConflict or ProtocolConflict
      fix: Use another hostname or port, or attach the routes to that listener.
