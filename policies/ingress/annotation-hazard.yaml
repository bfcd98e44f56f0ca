apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-hazard
spec:
  summary: An annotation's value may not switch authentication off unnoticed, or stop nginx from reloading.
  description: >-
    These are judged from the Ingress alone, under the standard prefix, unless the controller that serves it is known to
    take the value. A value that the controller only leaves out gets a warning from annotation-value.
  kinds: [Ingress]
  imports: [annotation-names, annotation-repairs, annotation-values, annotations, hazards, nginx, prefixes]
  let:
    controllerDoubt: hazards.controllerDoubt(object)
    nginxTitle: nginx.title(object)
  when: prefixes.standardNames(object).size() > 0
  rules:
    - name: disables-authentication
      action: deny
      for:
        annotation: hazards.authBreakingNames(object)
      let:
        wants: annotationValues.wants(annotationNames.typeOf(annotation))
        written: prefixes.standardValue(object, annotation)
        mended: annotationRepairs.mended(annotation, written)
        advice: mended.optMap(v, 'Set it to "' + v + '"').orValue('Correct the value')
      doubt: ${controllerDoubt}
      field: object.metadata.annotations[prefixes.standardPrefix + annotation]
      value: ${mended}
      consequence: could be served without its authentication
      message: >-
        ${annotation} is "${written}", but takes ${wants}. A controller that validates annotations, as all do by default
        from 1.12, then drops auth-url as well.
      symptom: Everyone gets in without signing in
      fix: ${advice}, or remove the annotation.
    - name: needs-validation-off
      action: note
      for:
        annotation: >-
          hazards.invalidAuthNames(object)
            .filter(name, !hazards.validatesAnnotations(object) && !(name in annotations.invalidNames(object)))
      field: object.metadata.annotations[prefixes.standardPrefix + annotation]
      message: >-
        This ${annotation} works only because ${nginxTitle} does not validate annotations. One that does, as all do by
        default from 1.12, drops auth-url with it.
      symptom: After an upgrade, everyone gets in without signing in
      fix: Remove ${annotation} before you upgrade the controller or switch validation on.
    - name: unreadable-size
      action: deny
      for:
        annotation: hazards.reloadBreakingNames(object)
      let:
        written: prefixes.standardValue(object, annotation)
        # Header buffers are held for each request, so a gigabyte cannot have been meant.
        mended: >-
          annotation.contains('buffer') && written.lowerAscii().endsWith('g') ? optional.none()
          : annotationRepairs.mended(annotation, written)
        example: mended.orValue('128k')
      field: object.metadata.annotations[prefixes.standardPrefix + annotation]
      value: ${mended}
      consequence: would stop every reload of its controller
      message: >-
        ${annotation} is "${written}", but nginx knows only the suffixes k and m here. The controller lets it through to
        nginx.conf, where it fails the reload for every Ingress.
      symptom: >-
        No Ingress of the controller gets updates; it logs "Unexpected failure reloading the backend" with "directive
        invalid value"
      fix: Write a size such as "${example}".
