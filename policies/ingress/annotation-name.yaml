apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-name
spec:
  summary: ingress-nginx silently ignores an annotation that its release does not know.
  symptom: ${seen}, and nothing is logged
  kinds: [Ingress]
  imports: [annotation-names, annotation-repairs, annotations, meta, nginx, releases]
  for:
    name: nginxNames
  let:
    nginxNames: annotations.names(object)
    nginxTitle: nginx.title(object)
    key: annotations.prefix(object) + name
    removal: annotationNames.removedAnnotations[name]
    meant: annotationNames.meant(name)
    seen: >-
      annotationNames.symptomWithout(name in annotationNames.knownAnnotations ? name
        : name in annotationNames.removedAnnotations ? removal.?instead.orValue('')
        : meant.orValue(''))
  rules:
    - name: unknown
      action: warn
      let:
        hint: meant.optMap(m, ' Did you mean "' + m + '"?').orValue('')
        advice: >-
          meant.optMap(m, 'Use ' + annotations.prefix(object) + m + ' instead.')
            .orValue('Remove it. If it is a setting of the whole controller, put it in the controller\'s ConfigMap.')
      # Vendors' builds add annotations of their own.
      when: >-
        !(name in annotationNames.knownAnnotations) && !(name in annotationNames.removedAnnotations)
        && (meant.hasValue() ? !(name in annotationNames.annotationSynonyms && meant.value() in nginxNames)
          : nginx.controller(object).family != 'other')
      field: object.metadata.annotations[key]
      message: ingress-nginx has no annotation ${name}, so it is ignored.${hint}
      fix: ${advice}
    - name: removed
      action: warn
      let:
        advice: >-
          has(removal.instead)
            ? 'Use "' + annotations.prefix(object) + removal.instead + removal.?value.optMap(v, ': ' + v).orValue('')
              + '" instead.'
          : 'Remove it; nothing has taken its place.'
      when: >-
        name in annotationNames.removedAnnotations && !releases.within(nginx.controller(object), '..' + removal.last)
        && !(removal.?instead.orValue('') in nginxNames)
        && !(annotationRepairs.switchWords[?meta.annotations(object)[key]] == optional.of(false))
      field: object.metadata.annotations[key]
      message: ${name} was removed after ${removal.last}, so ${nginxTitle} ignores it.
      fix: ${advice}
    - name: too-new
      action: warn
      let:
        since: annotationNames.knownAnnotations[name].since
        advice: >-
          name.contains('allowlist') ? 'Use its older name, ' + key.replace('allowlist', 'whitelist') + '.'
          : 'Upgrade the controller, or remove the annotation.'
      when: >-
        annotationNames.knownAnnotations[?name].since.hasValue()
        && !releases.within(nginx.controller(object), annotationNames.knownAnnotations[name].since + '..')
        && !(name.replace('allowlist', 'whitelist') != name && name.replace('allowlist', 'whitelist') in nginxNames)
      field: object.metadata.annotations[key]
      message: ${name} needs ingress-nginx ${since} or later, so ${nginxTitle} ignores it.
      fix: ${advice}
