apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-rbac
spec:
  summary: The ingress-nginx controller's service account needs the permissions of its release.
  description: >-
    They change between releases: Leases came in 1.3.0 and EndpointSlices in 1.4.0, so a new image under old roles
    fails. Only what the controller uses is asked for. controller-roles tells of a role or binding that falls short.
  kinds: [Workload]
  imports: [controllers, permissions, pods]
  for:
    controller: controllers.containers(object)
  let:
    summary: controllers.summary(object, controller)
    missing: permissions.missing(summary)
    serious: missing.filter(p, p.effect != 'minor')
    account: request.namespace + '/' + pods.account(object)
    # These serve only a hint, so the first 100 will do.
    nearby: cluster.find('permissions.accountBindings', request.namespace)
    boundAccounts: >-
      nearby.slice(0, math.least(size(nearby), 100)).map(b, b.accounts).flatten()
        .filter(a, a.namespace == request.namespace).map(a, a.name).distinct()
    likelyAccount: >-
      nearest(pods.account(object), boundAccounts)
        .or(boundAccounts.findFirst(name, name.contains('ingress') && !name.endsWith('admission')))
    bindings: permissions.bindingsOf(summary)
    # The one namespace in which all is missing; empty for the whole cluster.
    reach: "serious.all(p, p.namespace == serious[0].namespace) ? serious[0].namespace : ''"
    fitting: bindings.filter(b, b.namespace == reach && b.roleName.matches('ingress|nginx'))
    seriousRules: permissions.rulesGranting(serious)
    changeAccount: >-
      'No role is bound to that account. Set serviceAccountName to ' + likelyAccount.value()
      + ', if that is the one meant.'
    widenRole: "'Add to the rules of ' + fitting[0].roleKind + ' ' + fitting[0].roleName + ': ' + seriousRules"
    bindRole: "'Bind it to ' + (reach == '' ? 'a ClusterRole' : 'a Role') + ' with these rules: [' + seriousRules + ']'"
    remedy: >-
      size(bindings) == 0 && likelyAccount.hasValue() ? changeAccount : size(fitting) == 1 ? widenRole : bindRole
    actions: permissions.describe(serious)
  when: pods.standsForItsPods(object)
  rules:
    - name: cannot-serve
      action: warn
      when: serious.exists(p, p.effect == 'down')
      field: podSpec.serviceAccountName
      message: ${controller.title} cannot serve, because service account ${account} may not ${actions}.
      symptom: >-
        CrashLoopBackOff with "the cluster seems to be running with a restrictive Authorization mode and the Ingress
        controller does not have the required permissions"; or never ready, or 503, with "is forbidden: User ... cannot
        list resource"
      fix: ${remedy}

    - name: impaired
      action: warn
      when: size(serious) > 0 && serious.all(p, p.effect == 'impaired')
      field: podSpec.serviceAccountName
      message: Service account ${account} may not ${actions}, which the controller needs.
      symptom: >-
        Ingresses get no ADDRESS, with "error retrieving resource lock ... is forbidden"; or ingressClassName is
        ignored, with "IngressClass feature will be disabled"
      fix: ${remedy}

    - name: minor
      action: note
      let:
        minorActions: permissions.describe(missing)
        rbacRules: permissions.rulesGranting(missing)
      when: size(serious) == 0 && size(missing) > 0
      field: podSpec.serviceAccountName
      message: Service account ${account} may not ${minorActions}. Traffic is served without that.
      symptom: Missing events or node addresses, and "is forbidden" in the log
      fix: If you want it, grant [${rbacRules}]
