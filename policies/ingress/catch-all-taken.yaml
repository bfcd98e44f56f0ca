apiVersion: portcullis/v1
kind: Policy
metadata:
  name: catch-all-taken
spec:
  summary: On one controller, only the oldest Ingress with a defaultBackend and no rules gets the unmatched requests.
  symptom: Requests reach the other backend
  kinds: [Ingress]
  imports: [annotations, canaries, ingress, neighbours, nginx]
  when: ingress.isCatchAll(object) && nginx.serves(object) && !annotations.isCanary(object)
  rules:
    - name: other-ingress
      action: warn
      let:
        earlier: >-
          cluster.seen('neighbours.catchAlls')
            .findFirst(n, !neighbours.isOlderThan(object, n) && canaries.isPrimary(object, n))
        owner: earlier.value()
      when: earlier.hasValue()
      field: object.spec.defaultBackend
      message: Ingress ${owner.id} already takes the requests that match no rule, so this one gets none.
      fix: Replace defaultBackend with a rule for your host and the path /, or delete ${owner.id}.
