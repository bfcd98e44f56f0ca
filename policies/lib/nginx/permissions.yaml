apiVersion: portcullis/v1
kind: Library
metadata:
  name: permissions
spec:
  summary: What each release of ingress-nginx asks of the API server, which is less than its manifests grant.
  imports: [flag-values, meta, releases]
  # prettier-ignore
  exports:
    [accountBindings, bindingsOf, bindsAccountOf, controllerPermissions, describe, leavesOut, missing, missingIn,
     reachOf, resourcesIn, rulesGranting]

  data:
    # What the controller asks of the API server, one row for each need.
    # scope:  `watched` is every namespace or the one of --watch-namespace, `own` is the controller's, `cluster` has
    #         none, and `flag` is the namespace in the value of `onlyWith`.
    # effect: `down` (exits, never ready, or 503 for all), `impaired` (serves, but visibly wrongly) or `minor`.
    controllerPermissions:
      - { resource: services, verbs: [list, watch], scope: watched, effect: down }
      - { resource: secrets, verbs: [list, watch], scope: watched, effect: down }
      - { resource: configmaps, verbs: [list, watch], scope: watched, effect: down }
      - { resource: ingresses, verbs: [list, watch], scope: watched, effect: down }
      - { resource: endpoints, verbs: [list, watch], scope: watched, effect: down, versions: ..1.3.1 }
      - { resource: endpointslices, verbs: [list, watch], scope: watched, effect: down, versions: 1.4.0.. }
      - { resource: pods, verbs: [list, watch], scope: own, effect: down, versions: 0.26.0..0.35.0 }
      - { resource: pods, verbs: [get], scope: own, effect: down, versions: 0.42.0.. }
      - { resource: services, verbs: [get], scope: flag, effect: down, onlyWith: default-backend-service }
      - resource: services
        verbs: [get]
        scope: flag
        effect: down
        onlyWith: publish-service
        versions: [..0.14.0, 0.33.0..]
      - { resource: namespaces, verbs: [get], scope: flag, effect: down, onlyWith: watch-namespace }
      - { resource: namespaces, verbs: [list, watch], scope: cluster, effect: down, onlyWith: watch-namespace-selector }
      - { resource: ingressclasses, verbs: [list, watch], scope: cluster, effect: down, versions: 1.0.0..1.0.3 }
      - { resource: ingressclasses, verbs: [list, watch], scope: cluster, effect: impaired, versions: 1.0.4.. }
      - { resource: ingresses/status, verbs: [update], scope: watched, effect: impaired, forStatus: true }
      - { resource: pods, verbs: [get], scope: own, effect: impaired, forStatus: true, versions: ..0.41.2 }
      - { resource: configmaps, verbs: [get, update], scope: own, effect: impaired, lock: named, versions: ..1.3.0 }
      - { resource: configmaps, verbs: [create], scope: own, effect: impaired, lock: any, versions: ..1.3.0 }
      - { resource: leases, verbs: [get, update], scope: own, effect: impaired, lock: named, versions: 1.3.0.. }
      - { resource: leases, verbs: [create], scope: own, effect: impaired, lock: any, versions: 1.3.0.. }
      - { resource: ingressclasses, verbs: [get], scope: cluster, effect: minor, versions: 0.31.0..0.51.0 }
      - { resource: pods, verbs: [list], scope: own, effect: minor, forStatus: true }
      - { resource: nodes, verbs: [get], scope: cluster, effect: minor, forStatus: true }
      - { resource: events, verbs: [create, patch], scope: watched, effect: minor }
    # The API group of each resource in controllerPermissions that is not in the core group.
    controllerResourceGroups:
      endpointslices: discovery.k8s.io
      ingressclasses: networking.k8s.io
      leases: coordination.k8s.io

  checks:
    controllerPermissions: rowProblem(value)

  let:
    # The flags that can make a controller need a permission in a namespace other than its own.
    scopingFlags: controllerPermissions.filter(row, row.scope == 'flag').map(row, row.onlyWith)

  functions:
    needsPermission:
      args: [controller, row]
      let:
        flags: controller.flags
        isInRelease: '!has(row.versions) || inVersions(controller.version, row.versions)'
        isAskedFor: "!has(row.onlyWith) || flags[row.onlyWith] != ''"
        isSwitchedOff: >-
          (has(row.forStatus) || has(row.lock)) && !flags['update-status']
          || has(row.lock) && flags['disable-leader-election']
      return: isInRelease && isAskedFor && !isSwitchedOff

    # The namespace in which a controller needs a row's permission; '' for the whole cluster.
    namespaceFor:
      args: [controller, row]
      return: >-
        row.scope == 'own' ? controller.namespace
        : row.scope == 'watched' ? controller.flags['watch-namespace']
        : row.scope == 'flag' ? controller.flags[row.onlyWith].split('/')[0]
        : ''

    # A row of the table as it applies to one controller, with only the verbs that RBAC refuses.
    refusedPart:
      args: [controller, row]
      let:
        flags: controller.flags
        usesExtensions: >-
          inVersions(controller.version, '..0.24.1') || inVersions(known(cluster.version).orValue(''), '..1.13')
        group: >-
          row.resource.startsWith('ingresses') ? (usesExtensions ? 'extensions' : 'networking.k8s.io')
          : controllerResourceGroups[?row.resource].orValue('')
        ns: namespaceFor(controller, row)
        lockName: >-
          flags['election-id'] + (inVersions(controller.version, '..0.51.0') ? '-' + flags['ingress-class'] : '')
        name: >-
          row.?lock == optional.of('named') ? lockName
          : row.scope == 'flag' ? flags[row.onlyWith].split('/').last().value()
          : ''
        user: "'system:serviceaccount:' + controller.namespace + ':' + controller.serviceAccount"
        # A controller confined to one namespace is often given no cluster-wide rights on purpose.
        confined: flags['watch-namespace'] != '' && row.scope == 'cluster'
      return:
        group: group
        resource: row.resource
        namespace: ns
        name: name
        effect: "confined && row.effect == 'impaired' ? 'minor' : row.effect"
        verbs: >-
          row.verbs.filter(verb,
            !cluster.can(user, {'verb': verb, 'group': group, 'resource': row.resource, 'namespace': ns, 'name': name}))

    refusedParts:
      args: [controller, rows]
      let:
        isJudged: controller.flagsKnown && controller.flags['kubeconfig'] == ''
        needed: rows.filter(row, needsPermission(controller, row))
      return: 'isJudged ? needed.map(row, refusedPart(controller, row)).filter(part, size(part.verbs) > 0) : []'

    # The permissions that a controller needs and RBAC refuses, as {group, resource, namespace, name, verbs, effect}.
    # Empty for a controller whose flags are not known, or that brings its own credentials.
    missing:
      args: [controller]
      return: refusedParts(controller, controllerPermissions)

    # The `missing` permissions that a controller needs in one namespace, or cluster-wide for '', but for minor ones.
    missingIn:
      args: [controller, ns]
      let:
        rows: controllerPermissions.filter(row, row.effect != 'minor' && namespaceFor(controller, row) == ns)
      return: refusedParts(controller, rows).filter(part, part.effect != 'minor')

    # Permissions as a message lists them after "may not": the first three, and how many more there are.
    describe:
      args: [permissions]
      let:
        phrases: permissions.map(p, phrase(p))
      return: >-
        size(phrases) <= 3 ? phrases.join(', ')
        : phrases.slice(0, 3).join(', ') + ', and ' + string(size(phrases) - 3) + ' more'

    phrase:
      args: [permission]
      let:
        name: >-
          permission.name == '' ? '' : ' "' + permission.name + '"'
        where: "permission.namespace == '' ? ' cluster-wide' : ' in ' + permission.namespace"
      return: permission.verbs.join('/') + ' ' + permission.resource + name + where

    # The RBAC rules that grant some permissions, in YAML's flow style and ready to paste.
    rulesGranting:
      args: [permissions]
      return: permissions.map(p, ruleGranting(p)).join(', ')

    ruleGranting:
      args: [permission]
      let:
        names: "permission.name == '' ? '' : 'resourceNames: [' + permission.name + '], '"
      return: >-
        '{apiGroups: ["%s"], resources: [%s], %sverbs: [%s]}'
          .format([permission.group, permission.resource, names, permission.verbs.join(', ')])

    # Whether a RoleBinding or ClusterRoleBinding has a controller's service account among its subjects.
    bindsAccountOf:
      args: [binding, controller]
      return: controller.namespace + '/' + controller.serviceAccount in accountIds(binding)

    # Whether a binding seems meant for a controller and does not bind its account. It is so meant if it bound the
    # account before, names one much like it, or gives a role that the account's name suggests.
    leavesOut:
      args: [binding, oldBinding, controller]
      let:
        ns: summary(binding).namespace
        mayMatter: >-
          ns in ['', controller.namespace] || scopingFlags.exists(flag, controller.flags[flag].split('/')[0] == ns)
        wasBound: oldBinding != null && bindsAccountOf(oldBinding, controller)
        isSuggested: >-
          controller.serviceAccount != 'default' && nearest(controller.serviceAccount, namesIn(binding)).hasValue()
      return: mayMatter && !bindsAccountOf(binding, controller) && (isSuggested || wasBound)

    namesIn:
      args: [binding]
      return: summary(binding).accounts.map(account, account.name).distinct() + [summary(binding).roleName]

    # The resources that the rules of a Role or ClusterRole name.
    resourcesIn:
      args: [role]
      return: role.?rules.orValue([]).map(rule, rule.?resources.orValue([])).flatten()

    # The bindings of a controller's service account, as {namespace, roleKind, roleName, accounts}.
    bindingsOf:
      args: [controller]
      return: cluster.find('bindingsByAccount', controller.namespace + '/' + controller.serviceAccount)

    # The namespaces in which a controller's service account has a Role or ClusterRole; '' stands for all of them.
    reachOf:
      args: [role, controller]
      let:
        namesakes: bindingsOf(controller).filter(b, b.roleKind == role.kind && b.roleName == meta.name(role))
      return: namesakes.map(b, b.namespace).filter(ns, role.kind == 'ClusterRole' || ns == meta.namespaceOf(role))

    # What the indexes keep of a binding.
    summary:
      args: [binding]
      let:
        ns: "binding.kind == 'RoleBinding' ? meta.namespaceOf(binding) : ''"
      return:
        namespace: ns
        roleKind: binding.?roleRef.kind.orValue('')
        roleName: binding.?roleRef.name.orValue('')
        accounts: >-
          binding.?subjects.orValue([]).filter(s, s.kind == 'ServiceAccount')
            .map(s, {'namespace': s.?namespace.orValue(ns), 'name': s.name})

    accountIds:
      args: [binding]
      return: setOf(summary(binding).accounts.map(account, account.namespace + '/' + account.name))

    rowProblem:
      args: [row]
      let:
        isComplete: has(row.resource) && type(row.?verbs.orValue('')) == list
        hasScope: "row.?scope.orValue('') in ['watched', 'own', 'cluster'] + (has(row.onlyWith) ? ['flag'] : [])"
        hasEffect: row.?effect.orValue('') in ['down', 'impaired', 'minor']
        flagIsKept: '!has(row.onlyWith) || row.onlyWith in flagValues.controllerFlagDefaults'
      return: >-
        !isComplete ? 'It needs a resource and a list of verbs.'
        : !hasScope ? 'Its scope must be watched, own or cluster, or flag if it has onlyWith.'
        : !hasEffect ? 'Its effect must be down, impaired or minor.'
        : !flagIsKept ? 'Its onlyWith must be a flag of controllerFlagDefaults.'
        : releases.rangeProblem([?row.?versions])

  indexes:
    # The bindings of a service account, by its NAMESPACE/NAME.
    bindingsByAccount:
      kinds: [RoleBinding, ClusterRoleBinding]
      keys: accountIds(object).map(id, id)
      value: summary(object)

    # The bindings of any service account of a namespace.
    accountBindings:
      kinds: [RoleBinding, ClusterRoleBinding]
      keys: summary(object).accounts.map(account, account.namespace).distinct()
      value: summary(object)
