apiVersion: portcullis/v1
kind: Policy
metadata:
  name: split-rule
spec:
  summary: A host and its paths belong in one rule, and a dash before either starts another.
  description: >-
    A host without paths is left alone where a defaultBackend serves it. Otherwise it gets the controller's own 404,
    which in older releases reads "default backend - 404".
  symptom: 404 Not Found for the host, while the paths answer on every other host and on the bare address
  kinds: [Ingress]
  imports: [ingress]
  let:
    listed: ingress.rules(object)
    # The positions of the rules that have paths and no host.
    hostless: listed.transformList(position, rule, has(rule.http) && rule.?host.orValue('') == '', position)
  when: listed.size() > 1 && !has(object.spec.defaultBackend)
  rules:
    - name: stray-dash
      action: warn
      for:
        position: hostless
      let:
        bare: >-
          [position - 1, position + 1].filter(other, other >= 0 && other < listed.size()
            && !has(listed[other].http) && has(listed[other].host))
        host: listed[bare[0]].host
        second: "bare[0] < position ? 'http' : 'host'"
      when: bare.size() > 0
      field: object.spec.rules[position]
      message: These paths have no host, and the rule for ${host} beside them has no paths, so that host serves nothing.
      fix: Remove the dash before "${second}:", so that the two become one rule.
