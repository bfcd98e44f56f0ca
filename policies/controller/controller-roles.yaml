apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-roles
spec:
  summary: A change to a role or binding must leave the ingress-nginx controller the permissions that it needs.
  description: Only what this object could grant is held against it, so a Role is not blamed for a missing ClusterRole.
  symptom: >-
    "is forbidden: User "system:serviceaccount:..." cannot list resource" or "error retrieving resource lock" in the
    controller's log; Ingresses without an ADDRESS; CrashLoopBackOff at its next restart
  imports: [controllers, permissions, workloads]
  for:
    controller: cluster.seen('controllers.all')
  let:
    account: controller.namespace + '/' + controller.serviceAccount
    bindings: permissions.bindingsOf(controller)
    missing: permissions.missing(controller).filter(p, p.effect != 'minor')
    controllerName: workloads.title(controller)
  when: '!controller.stopped'
  rules:
    - name: role-too-narrow
      action: warn
      kinds: [Role, ClusterRole]
      let:
        # The namespaces in which this role is the account's; empty stands for all of them.
        reach: >-
          bindings.filter(b, b.roleKind == object.kind && b.roleName == request.name
            && (object.kind == 'ClusterRole' || b.namespace == request.namespace)).map(b, b.namespace)
        resources: 'permissions.resourcesIn(object) + (oldObject == null ? [] : permissions.resourcesIn(oldObject))'
        # An account may also have roles for other purposes, such as a pod security policy.
        meantForController: >-
          size(bindings) == 1 || '*' in resources
          || permissions.controllerPermissions.exists(p, p.resource in resources)
        owed: >-
          missing.filter(p, p.namespace in reach || '' in reach && !bindings.exists(b, b.namespace == p.namespace))
        actions: permissions.describe(owed)
        rbacRules: permissions.rulesGranting(owed)
      when: size(reach) > 0 && meantForController && size(owed) > 0
      field: object.rules
      message: With these rules, controller ${controllerName} may not ${actions}.
      fix: >-
        Add to rules: ${rbacRules}

    - name: binding-misses-account
      action: warn
      kinds: [RoleBinding, ClusterRoleBinding]
      let:
        reach: "object.kind == 'RoleBinding' ? request.namespace : ''"
        subjects: object.?subjects.orValue([]).filter(s, s.kind == 'ServiceAccount')
        # It bound the account before, or names one much like it, or gives a role that the account's name suggests.
        meantForController: >-
          oldObject != null && permissions.bindsAccountOf(oldObject, controller)
          || controller.serviceAccount != 'default'
            && nearest(controller.serviceAccount, subjects.map(s, s.name) + [object.roleRef.name]).hasValue()
        owed: missing.filter(p, p.namespace == reach)
        actions: permissions.describe(owed)
      when: '!permissions.bindsAccountOf(object, controller) && meantForController && size(owed) > 0'
      field: object.subjects
      message: The subjects leave out service account ${account}, so controller ${controllerName} may not ${actions}.
      fix: >-
        Add to subjects: {kind: ServiceAccount, name: ${controller.serviceAccount}, namespace: ${controller.namespace}}

    - name: binding-misses-role
      action: warn
      kinds: [RoleBinding, ClusterRoleBinding]
      let:
        reach: "object.kind == 'RoleBinding' ? request.namespace : ''"
        owed: missing.filter(p, p.namespace == reach)
        role: >-
          object.roleRef.kind == 'Role' ? dyn(cluster.get('Role', request.namespace, object.roleRef.name))
          : dyn(cluster.get('ClusterRole', object.roleRef.name))
        # A role of the right sort that falls short is role-too-narrow's to report.
        rightSort: permissions.resourcesIn(role.orValue({})).exists(name, name in ['ingresses', 'leases', 'configmaps'])
        problem: >-
          role.hasValue() ? 'is for something else' : 'does not exist'
        actions: permissions.describe(owed)
        rbacRules: permissions.rulesGranting(owed)
      when: >-
        permissions.bindsAccountOf(object, controller) && !bindings.exists(b, b.namespace == reach) && !rightSort
        && size(owed) > 0
      field: object.roleRef
      message: >-
        ${object.roleRef.kind} ${object.roleRef.name} ${problem}, so controller ${controllerName} may not ${actions}.
      fix: >-
        Name a role with these rules: [${rbacRules}]
