apiVersion: portcullis/v1
kind: Policy
metadata:
  name: path-taken
spec:
  summary: On one controller, a host and path belong to the oldest Ingress that has them.
  symptom: >-
    Requests reach the other backend, or the controller's webhook says 'host "..." and path "..." is already defined in
    ingress'
  kinds: [Ingress]
  imports: [annotations, canaries, ingress, neighbours, nginx, wording]
  for:
    location: ingress.paths(object)
  let:
    nginxPrefix: annotations.prefix(object)
    site: wording.hostTitle(location.host)
  when: nginx.serves(object)
  rules:
    - name: other-ingress
      action: warn
      let:
        oldPaths: setOf(ingress.everyPath(oldObject).map(p, ingress.locationKey(p) + ' ' + ingress.backendOf(p)))
        # The older Ingress wins, but is told when an update of its own starts the conflict.
        hadPath: oldObject == null || ingress.locationKey(location) + ' ' + ingress.backendOf(location) in oldPaths
        rival: >-
          cluster.seen('neighbours.byLocation', ingress.locationKey(location))
            .findFirst(n, canaries.isPrimary(object, n) && !(neighbours.isOlderThan(object, n) && hadPath))
        owner: rival.value()
        # What is meant as a canary, or is one switched off, repeats its primary's path on purpose.
        meansCanary: annotations.intendedNames(object).exists(name, name.startsWith('canary'))
      when: rival.hasValue() && !meansCanary
      field: location.entry.path
      message: >-
        Ingress ${owner.id} already has path ${location.path} on ${site}. Only the older of the two gets any requests.
      fix: >-
        Use another host or path, or remove it from ${owner.id}. To split traffic, add the annotations
        ${nginxPrefix}canary: "true" and ${nginxPrefix}canary-weight.
    - name: same-ingress
      action: warn
      let:
        firstBackend: ingress.backendOf(ingress.firstPathLike(object, location))
        backend: ingress.backendOf(location)
      when: ingress.hasRepeatedPaths(object) && firstBackend != backend
      field: location.entry.path
      message: >-
        Path ${location.path} on ${site} already leads to ${firstBackend} in this Ingress, so ${backend} gets no
        requests.
      symptom: Requests reach only the first of the two backends
      fix: Give each backend a host or path of its own.
