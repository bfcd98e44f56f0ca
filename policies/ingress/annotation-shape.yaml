apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-shape
spec:
  summary: Some values get past the controller's validation and still cannot work.
  symptom: >-
    A redirect loop, 503 with "invalid cache duration", or "Unexpected failure reloading the backend" in the
    controller's log
  kinds: [Ingress]
  imports: [annotation-values, annotations]
  for:
    annotation: annotations.names(object).filter(name, name in annotationValues.annotationShapes)
  rules:
    - name: malformed
      action: warn
      let:
        shape: annotationValues.annotationShapes[annotation]
        written: annotations.value(object, annotation)
        advice: >-
          annotation.endsWith('-redirect') && written.matches('^[A-Za-z0-9]') ? 'Set it to "https://' + written + '"'
          : 'Write ' + shape.wants
      when: >-
        written != '' && !written.matches(shape.pattern) && !(annotation in annotations.invalidNames(object))
        && !annotations.isCanary(object)
      field: object.metadata.annotations[annotations.prefix(object) + annotation]
      message: ${annotation} is "${written}", but takes ${shape.wants}. ${shape.outcome}
      fix: ${advice}.
