apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-roles
spec:
  summary: A change to a role or binding must leave the ingress-nginx controller the permissions that it needs.
  description: >-
    Only what this object could grant is held against it, so a Role is not blamed for a missing ClusterRole. Of stored
    objects, controller-rbac reports the same at the controller.
  symptom: >-
    "is forbidden: User "system:serviceaccount:..." cannot list resource" or "error retrieving resource lock" in the
    controller's log; Ingresses without an ADDRESS; CrashLoopBackOff at its next restart
  imports: [controllers, permissions, workloads]
  let:
    running: controllers.inSight.filter(c, !c.stopped)
    # Asking RBAC for all that one controller needs takes up to 10,000 steps.
    maxControllers: 100
    what: "'ingress-nginx controllers that depend on this object'"
  when: request.origin != 'stored'
  rules:
    - name: role-too-narrow
      action: warn
      mirroredBy: [controller-rbac/cannot-serve, controller-rbac/impaired]
      kinds: [Role, ClusterRole]
      for:
        controller: atMost(running.filter(c, size(permissions.reachOf(object, c)) > 0), maxControllers, what)
      let:
        bindings: permissions.bindingsOf(controller)
        reach: permissions.reachOf(object, controller)
        resources: 'permissions.resourcesIn(object) + (oldObject == null ? [] : permissions.resourcesIn(oldObject))'
        # An account may also have roles for other purposes, such as a pod security policy.
        meantForController: >-
          size(bindings) == 1 || '*' in resources
          || permissions.controllerPermissions.exists(p, p.resource in resources)
        missing: permissions.missing(controller).filter(p, p.effect != 'minor')
        owed: >-
          missing.filter(p, p.namespace in reach || '' in reach && !bindings.exists(b, b.namespace == p.namespace))
        controllerName: workloads.title(controller)
        actions: permissions.describe(owed)
        rbacRules: permissions.rulesGranting(owed)
      when: meantForController && size(owed) > 0
      field: object.rules
      message: With these rules, controller ${controllerName} may not ${actions}.
      fix: 'Add to rules: ${rbacRules}'

    - name: binding-misses-account
      action: warn
      mirroredBy: [controller-rbac/cannot-serve, controller-rbac/impaired]
      kinds: [RoleBinding, ClusterRoleBinding]
      for:
        controller: atMost(running.filter(c, permissions.leavesOut(object, oldObject, c)), maxControllers, what)
      let:
        owed: permissions.missingIn(controller, request.namespace)
        account: controller.namespace + '/' + controller.serviceAccount
        controllerName: workloads.title(controller)
        actions: permissions.describe(owed)
      when: size(owed) > 0
      field: object.subjects
      message: The subjects leave out service account ${account}, so controller ${controllerName} may not ${actions}.
      fix: >-
        Add to subjects: {kind: ServiceAccount, name: ${controller.serviceAccount}, namespace: ${controller.namespace}}

    - name: binding-misses-role
      action: warn
      mirroredBy: [controller-rbac/cannot-serve, controller-rbac/impaired]
      kinds: [RoleBinding, ClusterRoleBinding]
      for:
        controller: atMost(running.filter(c, permissions.bindsAccountOf(object, c)), maxControllers, what)
      let:
        hasOtherBinding: permissions.bindingsOf(controller).exists(b, b.namespace == request.namespace)
        role: >-
          object.roleRef.kind == 'Role' ? dyn(cluster.get('Role', request.namespace, object.roleRef.name))
          : dyn(cluster.get('ClusterRole', object.roleRef.name))
        # A role of the right sort that falls short is role-too-narrow's to report.
        rightSort: permissions.resourcesIn(role.orValue({})).exists(name, name in ['ingresses', 'leases', 'configmaps'])
        owed: permissions.missingIn(controller, request.namespace)
        roleTitle: "[object.roleRef.kind, object.roleRef.name].join(' ')"
        problem: "role.hasValue() ? 'is for something else' : 'does not exist'"
        controllerName: workloads.title(controller)
        actions: permissions.describe(owed)
        rbacRules: permissions.rulesGranting(owed)
      when: '!hasOtherBinding && !rightSort && size(owed) > 0'
      field: object.roleRef
      message: ${roleTitle} ${problem}, so controller ${controllerName} may not ${actions}.
      fix: 'Name a role with these rules: [${rbacRules}]'
