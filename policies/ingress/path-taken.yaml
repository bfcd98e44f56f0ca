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
  imports: [annotations, caps, ingress, neighbours, nginx, wording]
  for:
    location: ingress.paths(object)
  let:
    nginxPrefix: annotations.prefix(object)
    owners: >-
      cluster.seen('neighbours.byLocation', ingress.locationKey(location))
        .filter(n, !(nginxPrefix in n.canaryUnder) && neighbours.sharesController(object, n)
          && !(neighbours.isOlderThan(object, n) && hadPath))
    hadPath: >-
      oldObject == null || oldObject.?spec.rules.orValue([]).exists(rule,
        rule.?host.orValue('') == location.host && location.entry in rule.?http.paths.orValue([]))
    first: >-
      ingress.paths(object)
        .filter(other, other.path == location.path && other.host == location.host && other.exact == location.exact)[0]
  when: nginx.serves(object)
  rules:
    - name: other-ingress
      action: warn
      let:
        owner: owners[0]
        site: wording.hostTitle(location.host)
      # What is meant as a canary, or is one switched off, repeats its primary's path on purpose.
      when: owners.size() > 0 && !annotations.intendedNames(object).exists(name, name.startsWith('canary'))
      field: location.entry.path
      message: >-
        Ingress ${owner.id} already has path ${location.path} on ${site}. Only the older of the two gets any requests.
      fix: >-
        Use another host or path, or remove it from ${owner.id}. To split traffic, add the annotations
        ${nginxPrefix}canary: "true" and ${nginxPrefix}canary-weight.
    - name: same-ingress
      action: warn
      let:
        site: wording.hostTitle(location.host)
        firstBackend: ingress.backendOf(first)
        backend: ingress.backendOf(location)
      when: >-
        ingress.hasRepeatedPaths(object) && ingress.paths(object).size() <= caps.maxCompared
        && ingress.backendOf(first) != ingress.backendOf(location)
      field: location.entry.path
      message: >-
        Path ${location.path} on ${site} already leads to ${firstBackend} in this Ingress, so ${backend} gets no
        requests.
      symptom: Requests reach only the first of the two backends
      fix: Give each backend a host or path of its own.
