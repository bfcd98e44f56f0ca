apiVersion: portcullis/v1
kind: Library
metadata:
  name: controllers
spec:
  deprecated: true
  summary: How an ingress-nginx controller is recognised, and which ones the cluster has.
  imports: [controllers]
  let:
    controllerProgram: controllers.controllerProgram
    controllerLookalikes: controllers.lookalikes(object)
    controllerContainers: controllers.containers(object)
  functions:
    describeController: { args: [container], return: 'controllers.describe(object, container)' }
    controllerSummary: { args: [controller], return: 'controllers.summary(object, controller)' }
  indexes:
    controllers: controllers.all
