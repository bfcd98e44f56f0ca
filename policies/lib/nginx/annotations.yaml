apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotations
spec:
  summary: The annotations of an Ingress, as its ingress-nginx controller reads them.
  imports: [annotation-names, annotation-values, config, meta, nginx, prefixes, releases]
  exports: [asksForPassthrough, intendedNames, invalidNames, isCanary, names, prefix, switchOf, value]

  functions:
    prefix:
      args: [object]
      return: nginx.controller(object).flags['annotations-prefix'] + '/'

    # The names, without their prefix, of the annotations that ingress-nginx will read. Empty for other controllers.
    names:
      args: [object]
      return: >-
        !nginx.serves(object) ? []
        : prefix(object) == prefixes.standardPrefix ? prefixes.standardNames(object)
        : prefixes.namesUnder(object, prefix(object))

    # Also those that are misspelt, misplaced or out of date. Each has a finding of its own, so its absence needs none.
    intendedNames:
      args: [object]
      return: >-
        meta.annotationKeys(object).map(key, meta.keyName(key))
          .map(name, name in annotationNames.knownAnnotations ? name
            : annotationNames.removedAnnotations[?name].instead.orValue(annotationNames.meant(name).orValue(name)))

    isCanary:
      args: [object]
      return: "'canary' in names(object) && meta.isTrue(value(object, 'canary'))"

    asksForPassthrough:
      args: [object]
      return: "'ssl-passthrough' in names(object) && meta.isTrue(value(object, 'ssl-passthrough'))"

    # The names whose value the controller cannot use.
    invalidNames:
      args: [object]
      return: >-
        names(object)
          .filter(name, name in annotationNames.knownAnnotations
            && (!annotationValues.fitsType(annotationNames.knownAnnotations[name].type, value(object, name))
              || (name.endsWith('-size') && annotationValues.isUnreadableSize(name, value(object, name))))
            && (has(annotationValues.annotationTypes[annotationNames.knownAnnotations[name].type].always)
              || (nginx.controller(object).flags['enable-annotation-validation']
                && releases.within(nginx.controller(object),
                  annotationNames.knownAnnotations[name].?typeSince.orValue('1.9.0') + '..')))
            && !(name == 'backend-protocol' && value(object, name).upperAscii() == 'AJP'
              && releases.within(nginx.controller(object), '..1.8.5')))

    value:
      args: [object, name]
      return: meta.annotations(object)[?prefix(object) + name].orValue('')

    # A switch as the Ingress sets it, else as its controller's ConfigMap does.
    switchOf:
      args: [object, name]
      return: >-
        name in names(object) && !(name in invalidNames(object)) ? optional.ofNonZeroValue(value(object, name))
        : optional.ofNonZeroValue(config.setting(nginx.controller(object), name))
