apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-value
spec:
  summary: An annotation's value must be one that ingress-nginx can use.
  description: What a bad value does depends on the annotation, and on whether the controller validates annotations.
  kinds: [Ingress]
  imports: [annotation-names, annotation-repairs, annotation-values, annotations, hazards, nginx, prefixes]
  let:
    controller: nginx.controller(object)
    invalidNames: annotations.invalidNames(object)
    nginxPrefix: annotations.prefix(object)
    nginxNames: annotations.names(object)
    # annotation-hazard denies these.
    deniedNames: >-
      nginxPrefix == prefixes.standardPrefix ? hazards.authBreakingNames(object) + hazards.reloadBreakingNames(object)
      : []
    badNames: invalidNames.filter(name, annotationNames.isReadBy(controller, name) && !(name in deniedNames))
  when: >-
    nginxNames.size() > 0 && (invalidNames.size() > 0 || 'cors-allow-origin' in nginxNames || 'app-root' in nginxNames)
  rules:
    - name: invalid
      action: warn
      for:
        annotation: badNames
      let:
        entry: annotationNames.knownAnnotations[annotation]
        written: annotations.value(object, annotation)
        effect: annotations.effectOf(object, annotation)
        mended: annotationRepairs.mended(annotation, written)
        wants: annotationValues.wants(entry.type)
        dropsAuthentication: >-
          annotation in hazards.externalAuthBreakers && effect == 'featureOff' && 'auth-url' in nginxNames
        outcome: >-
          annotation != 'cors-allow-origin' && !dropsAuthentication ? annotationValues.invalidValueEffects[effect]
          : dropsAuthentication ? 'The controller drops auth-url with it, so everyone gets in.'
          : 'The controller ignores it and allows every origin.'
        seen: annotationValues.invalidValueSymptoms[?effect].orValue(annotationNames.symptomWithout(annotation))
        advice: annotationRepairs.advice(annotation, written)
      field: object.metadata.annotations[nginxPrefix + annotation]
      value: ${mended}
      message: ${annotation} is "${written}", but takes ${wants}. ${outcome}
      symptom: ${seen}; a controller that validates annotations logs "annotation ${annotation} contains invalid value"
      fix: ${advice}
    - name: origin-without-scheme
      action: warn
      let:
        origins: >-
          annotations.value(object, 'cors-allow-origin').split(',').map(origin, origin.trim())
            .filter(origin, origin != '')
        bare: origins.filter(origin, !(origin in ['*', 'null']) && !origin.contains('://') && !origin.contains('$'))
        mended: "origins.map(origin, origin in bare ? 'https://' + origin : origin).join(', ')"
        origin: bare[0]
      when: "'cors-allow-origin' in nginxNames && !('cors-allow-origin' in invalidNames) && bare.size() > 0"
      field: object.metadata.annotations[nginxPrefix + 'cors-allow-origin']
      message: The origin ${origin} has no scheme, so the controller leaves it out.
      symptom: The browser says "No 'Access-Control-Allow-Origin' header is present on the requested resource"
      fix: Set it to "${mended}".
    - name: relative-app-root
      action: warn
      let:
        root: annotations.value(object, 'app-root')
        mended: >-
          root.contains('://') ? optional.none() : optional.of('/' + root)
        advice: >-
          root.contains('://') ? 'Give only the path; to redirect to another host, use temporal-redirect.'
          : 'Set it to "/' + root + '".'
      when: "'app-root' in nginxNames && !('app-root' in invalidNames) && root != '' && !root.startsWith('/')"
      field: object.metadata.annotations[nginxPrefix + 'app-root']
      value: ${mended}
      message: app-root is "${root}", but must be a path that starts with /. The controller ignores it.
      symptom: Requests for / are not redirected
      fix: ${advice}
