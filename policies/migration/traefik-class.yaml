apiVersion: portcullis/v1
kind: Policy
metadata:
  name: traefik-class
spec:
  summary: Traefik serves ingress-nginx's Ingresses only while their IngressClass exists.
  description: Uninstalling the chart of ingress-nginx deletes that class.
  symptom: 404 page not found for every Ingress of the class, while each keeps its ADDRESS
  kinds: [IngressClass]
  operations: [DELETE]
  controllerMade: spare
  imports: [neighbours, traefik]
  rules:
    - name: in-use
      action: warn
      mirroredBy: [ingress-served/unserved-class]
      let:
        takers: >-
          traefik.all.filter(server, object.?spec.controller.orValue('') in server.classControllers && !server.inFile)
        proxy: traefik.title(takers[0])
        users: cluster.seen('neighbours.all').filter(n, n.route.className == request.name)
        ingress: users[0].id
        andOthers: "size(users) > 1 ? ' and ' + string(size(users) - 1) + ' more' : ''"
      when: takers.size() > 0 && users.size() > 0
      field: object.spec.controller
      message: ${proxy} serves Ingress ${ingress}${andOthers} only through this class.
      fix: >-
        Keep it, or create it again. Helm leaves it alone if the release's manifest gives it the annotation
        "helm.sh/resource-policy: keep".
