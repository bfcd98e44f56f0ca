apiVersion: portcullis/v1
kind: Policy
metadata:
  name: route-shadowed
spec:
  summary: Of two equal matches for one hostname and listener, only the one in the older route gets requests.
  description: Between routes of one age the first by namespace and name wins, and within a route the first rule.
  symptom: Requests reach the other backend, while both routes are Accepted
  kinds: [HTTPRoute, GRPCRoute, TLSRoute]
  imports: [gateways, routes]
  for:
    parent: routes.attachedParents(object)
    shadow: routes.shadowsOn(object, parent)
  let:
    winner: gateways.title(shadow.winner)
    isOwn: winner == gateways.title(object)
  rules:
    - name: other-route
      action: warn
      let:
        taken: >-
          (object.kind == 'TLSRoute' ? '' : shadow.title + ' on ')
          + (shadow.hostname == '' ? 'any host' : shadow.hostname)
        parentTitle: gateways.title(parent)
      when: '!isOwn'
      field: shadow.match
      message: ${winner} already has ${taken} at ${parentTitle}, and comes first, so this gets no requests.
      fix: >-
        Use another hostname, match or listener, or remove it from ${winner}. To split traffic, list both backends in
        one rule, with weights.

    - name: same-route
      action: warn
      let:
        # A stray dash parts a rule from its backends, and route-rule tells of that.
        isHalf: routes.rules(object)[shadow.rule].all(key, key in ['matches', 'name'])
      when: isOwn && !isHalf && parent == routes.attachedParents(object)[0]
      field: shadow.match
      message: rules[${shadow.rule}] has ${shadow.title} too, and comes first, so this gets no requests.
      symptom: Requests reach only the backend of the first rule
      fix: Give each rule a match of its own, or list both backends in one rule, with weights.
