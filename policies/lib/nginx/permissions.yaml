apiVersion: portcullis/v1
kind: Library
metadata:
  name: permissions
spec:
  summary: What each release of ingress-nginx asks of the API server, which is less than its manifests grant.
  # prettier-ignore
  exports:
    [accountBindings, bindingsOf, bindsAccountOf, controllerPermissions, describe, missing, resourcesIn, rulesGranting]

  data:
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
    controllerResourceGroups:
      endpointslices: discovery.k8s.io
      ingressclasses: networking.k8s.io
      leases: coordination.k8s.io

  functions:
    needsPermission:
      args: [controller, row]
      return: >-
        (!has(row.versions) || inVersions(controller.version, row.versions))
        && (!has(row.onlyWith) || controller.flags[row.onlyWith] != '')
        && (!has(row.forStatus) && !has(row.lock) || controller.flags['update-status'])
        && !(has(row.lock) && controller.flags['disable-leader-election'])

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
        ns: >-
          row.scope == 'own' ? controller.namespace : row.scope == 'watched' ? flags['watch-namespace']
          : row.scope == 'flag' ? flags[row.onlyWith].split('/')[0] : ''
        name: >-
          row.?lock == optional.of('named')
            ? flags['election-id'] + (inVersions(controller.version, '..0.51.0') ? '-' + flags['ingress-class'] : '')
          : row.scope == 'flag' ? flags[row.onlyWith].split('/').last().value() : ''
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

    # Nothing, for a controller whose flags are not known or that brings its own credentials.
    missing:
      args: [controller]
      return: >-
        !controller.flagsKnown || controller.flags['kubeconfig'] != '' ? []
        : controllerPermissions.filter(row, needsPermission(controller, row)).map(row, refusedPart(controller, row))
          .filter(part, size(part.verbs) > 0)

    describe:
      args: [permissions]
      let:
        phrases: >-
          permissions.map(p, p.verbs.join('/') + ' ' + p.resource + (p.name == '' ? '' : ' "' + p.name + '"')
            + (p.namespace == '' ? ' cluster-wide' : ' in ' + p.namespace))
      return: >-
        size(phrases) <= 3 ? phrases.join(', ')
        : phrases.slice(0, 3).join(', ') + ', and ' + string(size(phrases) - 3) + ' more'

    # RBAC rules in YAML's flow style, ready to paste.
    rulesGranting:
      args: [permissions]
      return: >-
        permissions.map(p, '{apiGroups: ["' + p.group + '"], resources: [' + p.resource + '], '
          + (p.name == '' ? '' : 'resourceNames: [' + p.name + '], ') + 'verbs: [' + p.verbs.join(', ')
          + ']}').join(', ')

    bindsAccountOf:
      args: [binding, controller]
      return: >-
        binding.?subjects.orValue([]).exists(s, s.kind == 'ServiceAccount' && s.name == controller.serviceAccount
          && s.?namespace.or(binding.metadata.?namespace).orValue('') == controller.namespace)

    resourcesIn:
      args: [role]
      return: role.?rules.orValue([]).map(rule, rule.?resources.orValue([])).flatten()

    bindingsOf:
      args: [controller]
      return: >-
        cluster.find('accountBindings', controller.namespace)
          .filter(binding, {'namespace': controller.namespace, 'name': controller.serviceAccount} in binding.accounts)

  indexes:
    # Found by NAMESPACE of a service account that is bound.
    accountBindings:
      kinds: [RoleBinding, ClusterRoleBinding]
      let:
        ns: "object.kind == 'RoleBinding' ? object.metadata.namespace : ''"
        accounts: >-
          object.?subjects.orValue([]).filter(s, s.kind == 'ServiceAccount')
            .map(s, {'namespace': s.?namespace.orValue(ns), 'name': s.name})
      keys: accounts.map(account, account.namespace).distinct()
      value:
        namespace: ns
        roleKind: object.roleRef.kind
        roleName: object.roleRef.name
        accounts: accounts
