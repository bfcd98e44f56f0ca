apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-companion
spec:
  summary: Some annotations are read only beside the one that switches their feature on.
  kinds: [Ingress]
  imports: [annotation-names, annotations, config, nginx]
  for:
    annotation: annotations.names(object).filter(name, name in annotationNames.dependentAnnotations)
  let:
    nginxPrefix: annotations.prefix(object)
  rules:
    - name: missing
      action: warn
      let:
        entry: annotationNames.dependentAnnotations[annotation]
        written: annotations.value(object, annotation)
        example: entry.example.replace('NAMESPACE', request.namespace)
        seen: annotationNames.symptomWithout(entry.needs)
        # The controller's ConfigMap can ask for authentication on every Ingress.
        isGlobal: annotation == 'auth-signin' && config.setting(nginx.controller(object), 'global-auth-url') != ''
        asksForSomething: written != '' && written == entry.?onlyIf.orValue(written)
        isIgnoredAnyway: annotations.isCanary(object) || annotations.asksForPassthrough(object)
      when: asksForSomething && !(entry.needs in annotations.intendedNames(object)) && !isIgnoredAnyway && !isGlobal
      field: object.metadata.annotations[nginxPrefix + annotation]
      message: ${annotation} is "${written}", but is ignored without the annotation ${entry.needs}.
      symptom: ${seen}, and nothing is logged
      fix: 'Add the annotation ${nginxPrefix}${entry.needs}: "${example}", or remove this one.'
