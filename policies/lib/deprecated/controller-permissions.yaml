apiVersion: portcullis/v1
kind: Library
metadata:
  name: controller-permissions
spec:
  deprecated: true
  summary: What each release of ingress-nginx asks of the API server, which is less than its manifests grant.
  imports: [permissions]
  let:
    controllerPermissions: permissions.controllerPermissions
    controllerResourceGroups: permissions.controllerResourceGroups
  functions:
    needsPermission: { args: [controller, row], return: 'permissions.needsPermission(controller, row)' }
    refusedPart: { args: [controller, row], return: 'permissions.refusedPart(controller, row)' }
    missingPermissions: { args: [controller], return: permissions.missing(controller) }
    describePermissions: { args: [parts], return: permissions.describe(parts) }
    rulesGranting: { args: [parts], return: permissions.rulesGranting(parts) }
    bindsAccountOf: { args: [binding, controller], return: 'permissions.bindsAccountOf(binding, controller)' }
    resourcesIn: { args: [role], return: permissions.resourcesIn(role) }
    bindingsOf: { args: [controller], return: permissions.bindingsOf(controller) }
  indexes:
    accountBindings: permissions.accountBindings
