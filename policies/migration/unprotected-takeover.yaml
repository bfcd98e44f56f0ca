apiVersion: portcullis/v1
kind: Policy
metadata:
  name: unprotected-takeover
spec:
  summary: What takes over the host and path of a protected Ingress needs that protection too.
  description: >-
    Converters leave access controls out. The warning lasts until a replacement is attached, or the Ingress is gone.
  symptom: The application answers everyone at the new address, without a password or a 403
  imports: [controls, ingress, routes, successors, takeovers]
  rules:
    - name: by-route
      action: warn
      kinds: [HTTPRoute, GRPCRoute]
      for:
        rule: 'takeovers.isNear(routes.hostnames(object)) ? routes.rules(object) : []'
      let:
        open: >-
          routes.parentsOf(object, request).map(parent, takeovers.byRoute(object, parent).filter(one, one.rule == rule)
            .map(one, {'one': dyn(one), 'parent': dyn(parent),
              'lost': dyn(takeovers.lostIn(one, successors.guardsOfRule(object, rule, parent, request), object))}))
            .flatten().findFirst(found, found.lost.size() > 0)
        taken: open.value().one
        lost: controls.title(open.value().lost)
        advice: >-
          open.value().lost.map(one, successors.advice(successors.ofParent(open.value().parent), one.control, object))
            .distinct().join(' ')
        scope: "taken.isWider ? ' To protect only ' + taken.path + ', give that a rule of its own.' : ''"
      when: open.hasValue()
      field: rule
      message: >-
        Ingress ${taken.owner.id} keeps ${taken.host}${taken.path} behind ${lost}. This rule serves it
        without that.
      fix: ${advice}${scope}

    - name: by-ingress
      action: warn
      kinds: [Ingress]
      let:
        key: successors.ofIngress(object)
        guards: successors.guardsOfIngress(object, key, request)
        open: takeovers.byIngress(object).findFirst(one, takeovers.lostIn(one, guards, object).size() > 0)
        taken: open.value()
        lacking: takeovers.lostIn(taken, guards, object)
        lost: controls.title(lacking)
        advice: lacking.map(one, successors.advice(key, one.control, object)).distinct().join(' ')
        scope: "taken.isWider ? ' To protect only ' + taken.path + ', give that a rule of its own.' : ''"
      when: takeovers.isNear(ingress.hosts(object)) && key != '' && open.hasValue()
      field: taken.rule
      message: >-
        Ingress ${taken.owner.id} keeps ${taken.host}${taken.path} behind ${lost}. This one serves it
        without that.
      fix: ${advice}${scope}
