apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-name
spec:
  summary: ingress-nginx silently ignores an annotation that its release does not know.
  symptom: ${seen}, and nothing is logged
  kinds: [Ingress]
  imports: [annotation-names, annotation-repairs, annotations, nginx, releases]
  for:
    # Every release has the known annotations that have no `since`.
    annotation: nginxNames.filter(name, !(name in table) || has(table[name].since))
  let:
    table: annotationNames.knownAnnotations
    nginxNames: annotations.names(object)
    nginxTitle: nginx.title(object)
    key: annotations.prefix(object) + annotation
    annotationField: object.metadata.annotations[key]
    controller: nginx.controller(object)
    isKnown: annotation in table
    isRemoved: annotation in annotationNames.removedAnnotations
    removal: annotationNames.removedAnnotations[annotation]
    meant: annotationNames.meant(annotation)
    seen: "annotationNames.symptomWithout(isKnown ? annotation : (isRemoved ? removal.?instead : meant).orValue(''))"
  rules:
    - name: unknown
      action: warn
      let:
        hint: meant.optMap(m, ' Did you mean "' + m + '"?').orValue('')
        advice: >-
          meant.optMap(m, 'Use ' + annotations.prefix(object) + m + ' instead.')
            .orValue('Remove it. If it is a setting of the whole controller, put it in the controller\'s ConfigMap.')
        standsBesideTwin: annotation in annotationNames.annotationSynonyms && meant.value() in nginxNames
        # Vendors' builds add annotations of their own.
        mayBeVendors: "!meant.hasValue() && controller.family == 'other'"
      when: '!isKnown && !isRemoved && !standsBesideTwin && !mayBeVendors'
      field: annotationField
      message: ingress-nginx has no annotation ${annotation}, so it is ignored.${hint}
      fix: ${advice}
    - name: removed
      action: warn
      let:
        successor: >-
          annotations.prefix(object) + removal.instead + removal.?value.optMap(v, ': ' + v).orValue('')
        advice: >-
          has(removal.instead) ? 'Use "' + successor + '" instead.' : 'Remove it; nothing has taken its place.'
        isReplaced: removal.?instead.orValue('') in nginxNames
        isSwitchedOff: annotationRepairs.switchWords[?annotations.value(object, annotation)] == optional.of(false)
      when: isRemoved && !releases.within(controller, '..' + removal.last) && !isReplaced && !isSwitchedOff
      field: annotationField
      message: ${annotation} was removed after ${removal.last}, so ${nginxTitle} ignores it.
      fix: ${advice}
    - name: too-new
      action: warn
      let:
        since: table[annotation].since
        advice: >-
          annotation.contains('allowlist') ? 'Use its older name, ' + key.replace('allowlist', 'whitelist') + '.'
          : 'Upgrade the controller, or remove the annotation.'
        hasOlderName: annotation.contains('allowlist') && annotation.replace('allowlist', 'whitelist') in nginxNames
      when: isKnown && !annotationNames.isReadBy(controller, annotation) && !hasOlderName
      field: annotationField
      message: ${annotation} needs ingress-nginx ${since} or later, so ${nginxTitle} ignores it.
      fix: ${advice}
