apiVersion: portcullis/v1
kind: Policy
metadata:
  name: route-redirect
spec:
  summary: A redirect must lead to a URL that is not redirected again for ever.
  description: >-
    A route without a sectionName attaches to every listener, so its redirect to HTTPS also answers requests that are
    HTTPS already.
  symptom: '"ERR_TOO_MANY_REDIRECTS", or "Maximum (50) redirects followed" from curl'
  kinds: [HTTPRoute]
  imports: [gateways, routes]
  for:
    parent: routes.attachedParents(object)
    cycle: '[?routes.loopOn(object, parent)]'
  let:
    namesTarget: cycle.filter.exists(key, key != 'statusCode')
    chain: cycle.urls.join(' to ')
  when: routes.filters(object).exists(filter, has(filter.requestRedirect))
  rules:
    - name: endless
      action: warn
      let:
        plain: gateways.listeners(parent).findFirst(one, one.protocol == 'HTTP')
        advice: >-
          has(cycle.filter.path)
          ? 'Match only the old path, with "type: Exact", or give the new path a rule of its own.'
          : has(cycle.filter.scheme) && cycle.listener.protocol == 'HTTPS' && !has(cycle.filter.hostname)
          ? 'Attach this route only to plain HTTP: write "sectionName: ' + plain.?name.orValue('http')
            + '" in its parentRef.'
          : "Remove the redirect's target from the hostnames that it answers for."
      when: namesTarget
      field: cycle.filter
      message: 'On listener ${cycle.listener.name} this redirect never ends: ${chain}.'
      fix: ${advice}

    - name: no-target
      action: note
      when: '!namesTarget'
      field: cycle.filter
      message: This redirect sets only a status, so it names the URL that was asked for.
      fix: Add the scheme, hostname, port or path that it should lead to.
