apiVersion: portcullis/v1
kind: Policy
metadata:
  name: access-control
spec:
  summary: An access control that is written for ingress-nginx protects nothing where another proxy serves.
  description: A rule is quiet where that proxy's own replacement is attached, or may be.
  symptom: The application answers everyone, without a password or a 403, and nothing is logged
  imports: [classes, controls, routes, successors]
  let:
    asked: controls.askedBy(object)
    key: successors.ofIngress(object)
    proxy: successors.proxyOf(key).title
    guards: successors.guardsOfIngress(object, key, request)
  when: asked.size() > 0 || oldObject != null
  rules:
    - name: other-controller
      action: warn
      kinds: [Ingress]
      for:
        one: asked
      let:
        control: controls.titles[one.control]
        advice: successors.advice(key, one.control, object)
      when: key != '' && !controls.isProvided(one.control, guards)
      field: object.metadata.annotations[one.key]
      message: This Ingress is served by ${proxy}, which ignores ${one.key}, so it is not behind ${control}.
      fix: ${advice} If it is protected in another way, remove this annotation.

    - name: dropped-in-switch
      action: warn
      kinds: [Ingress]
      operations: [UPDATE]
      let:
        kept: asked.map(one, one.control)
        dropped: >-
          controls.askedBy(oldObject).filter(one, !(one.control in kept) && !controls.isProvided(one.control, guards))
        lost: controls.title(dropped)
        advice: successors.advice(key, dropped[0].control, object)
      when: >-
        oldObject != null && classes.route(oldObject) != classes.ownRoute(object) && key != ''
        && !classes.isForeignRoute(classes.route(oldObject)) && dropped.size() > 0
      field: object.spec.ingressClassName
      message: This Ingress was behind ${lost}, and moves to ${proxy} without a replacement.
      fix: ${advice}

    - name: on-route
      action: warn
      kinds: [HTTPRoute, GRPCRoute]
      for:
        one: asked
      let:
        served: routes.rules(object).filter(rule, has(rule.backendRefs))
        open: >-
          routes.parentsOf(object, request).findFirst(parent, served.exists(rule,
            !controls.isProvided(one.control, successors.guardsOfRule(object, rule, parent, request))))
        control: controls.titles[one.control]
        advice: successors.advice(successors.ofParent(open.value()), one.control, object)
      when: open.hasValue()
      field: object.metadata.annotations[one.key]
      message: No Gateway reads ${one.key}, so this route is not behind ${control}.
      fix: ${advice} If it is protected in another way, remove this annotation.
