apiVersion: portcullis/v1
kind: Policy
metadata:
  name: path-regex
spec:
  summary: One path that is not a valid regular expression stops nginx from reloading, for every Ingress.
  symptom: >-
    No Ingress of the controller gets updates; it logs "Unexpected failure reloading the backend" with
    "pcre_compile() failed" or "pcre2_compile() failed", and its pod has the event "Error reloading NGINX"
  consequence: would stop every reload of its controller
  kinds: [Ingress]
  imports: [annotation-values, annotations, hazards, ingress, meta, nginx, prefixes, regex-mode, wording]
  for:
    # What poses as a challenge's path is judged too.
    location: >-
      ingress.paths(object).size() == ingress.everyPath(object).size() ? ingress.unusualPaths(object)
      : ingress.everyPath(object)
  let:
    # nginx.conf halves doubled backslashes, in some releases, before PCRE sees them.
    problem: >-
      location.path.contains('\\\\') ? '' : pcre(location.path).problem
    target: prefixes.standardValue(object, 'rewrite-target')
    usesRegex: meta.isTrue(prefixes.standardValue(object, 'use-regex')) && hazards.isRead(object, 'use-regex')
    rewrites: >-
      ingress.rewritesAPath(object, target) && hazards.isRead(object, 'rewrite-target')
      && annotationValues.fitsType('path', target)
    # The object says so itself, as a denial needs.
    declaresRegex: (usesRegex || rewrites) && hazards.annotationsApply(object)
    advice: >-
      location.path.contains('**') ? 'Write ' + location.path.replace('**', '.*') + ' instead.'
      : 'Correct the expression, or put a backslash before a character that is meant literally.'
  # The controller skips a path whose backend is not a Service.
  when: problem != '' && location.entry.?backend.service.hasValue()
  rules:
    - name: invalid
      action: deny
      when: declaresRegex
      field: location.entry.path
      message: >-
        use-regex or rewrite-target makes ${location.path} a regular expression, and it is not valid: ${problem}.
      fix: ${advice}
    - name: invalid-on-this-host
      action: warn
      let:
        cause: >-
          regexMode.isSwitchedOnBy(object) ? 'This Ingress'
          : 'Ingress ' + regexMode.regexNeighbour(object, location.host).value().id
        site: wording.hostTitle(location.host)
      when: >-
        !declaresRegex && nginx.serves(object) && !annotations.isCanary(object)
        && !('rewrite-target' in annotations.invalidNames(object)) && regexMode.appliesTo(object, location.host)
      field: location.entry.path
      message: >-
        ${cause} makes every path of ${site} a regular expression, and ${location.path} is not a valid one: ${problem}.
      fix: ${advice}
