apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-in-use
spec:
  summary: Deleting the only controller that serves an Ingress takes its site down.
  description: >-
    Once it is gone, nothing shows whether another controller runs out of sight, so only the deletion itself can be
    judged. A controller that is scaled to zero serves nothing, and may go.
  symptom: Connection refused or a timeout, while the Ingress keeps its old ADDRESS
  kinds: [Deployment, DaemonSet, StatefulSet]
  operations: [DELETE]
  controllerMade: spare
  imports: [controllers, neighbours, unserved]
  for:
    found: controllers.containers(object)
  let:
    controller: controllers.summary(object, found)
    ingresses: cluster.seen('neighbours.all')
    # A cluster has few routes, however many Ingresses it has.
    strandedRoutes: ingresses.map(n, n.route).distinct().filter(route, unserved.restsOn(controller, route))
    stranded: ingresses.filter(n, n.route in strandedRoutes)
  rules:
    - name: last-controller
      action: warn
      mirroredBy: [ingress-served/unserved-class]
      let:
        ingress: stranded[0].id
        andOthers: "size(stranded) > 1 ? ' and ' + string(size(stranded) - 1) + ' more' : ''"
      when: '!controller.stopped && size(strandedRoutes) > 0'
      field: found.container.image
      message: No other controller would serve Ingress ${ingress}${andOthers}.
      fix: Keep it until another controller serves them, or delete them first.
