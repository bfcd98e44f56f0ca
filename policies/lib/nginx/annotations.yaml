apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotations
spec:
  summary: The annotations of an Ingress, as its ingress-nginx controller reads them.
  imports: [annotation-names, annotation-values, config, meta, nginx, prefixes, releases]
  exports: [asksForPassthrough, effectOf, intendedNames, invalidNames, isCanary, isOn, names, prefix, switchOf, value]

  functions:
    # The prefix, with its slash, under which the controller of an Ingress reads annotations.
    prefix:
      args: [object]
      return: nginx.controller(object).flags['annotations-prefix'] + '/'

    # The names, without their prefix, of the annotations that ingress-nginx will read. The list is empty if another
    # controller serves the Ingress.
    names:
      args: [object]
      return: >-
        !nginx.serves(object) ? []
        : prefix(object) == prefixes.standardPrefix ? prefixes.standardNames(object)
        : prefixes.namesUnder(object, prefix(object))

    # The names that an Ingress's annotations were meant to have, even if misspelt, misplaced or out of date. Each such
    # slip has a finding of its own, so a rule need not report the annotation as absent.
    intendedNames:
      args: [object]
      return: meta.annotationKeys(object).map(key, annotationNames.intended(meta.keyName(key)))

    # Whether ingress-nginx reads an annotation of an Ingress, given by its name, as true.
    isOn:
      args: [object, name]
      return: name in names(object) && meta.isTrue(value(object, name))

    # Whether ingress-nginx takes an Ingress for a canary.
    isCanary:
      args: [object]
      return: isOn(object, 'canary')

    # Whether an Ingress of ingress-nginx has ssl-passthrough switched on.
    asksForPassthrough:
      args: [object]
      return: isOn(object, 'ssl-passthrough')

    # The names of the annotations whose value the controller cannot use.
    invalidNames:
      args: [object]
      return: >-
        names(object).filter(name, !annotationNames.takes(name, value(object, name))
          && holdsToType(nginx.controller(object), name, value(object, name)))

    # What an invalid value of an annotation does, as a key of annotationValues.invalidValueEffects.
    effectOf:
      args: [object, name]
      let:
        # An unreadable size passes validation.
        isCaught: >-
          nginx.controller(object).flags['enable-annotation-validation']
          && !annotationNames.isUnreadableSize(name, value(object, name))
      return: "annotationNames.knownAnnotations[name].?invalid[?(isCaught ? 0 : 1)].orValue('ignored')"

    # Whether a value that does not fit the annotation's type fails on a controller.
    holdsToType:
      args: [controller, name, written]
      let:
        entry: annotationNames.knownAnnotations[name]
        failsAlways: annotationValues.annotationTypes[entry.type].?always.orValue(false)
        isValidated: >-
          controller.flags['enable-annotation-validation']
          && releases.within(controller, entry.?typeSince.orValue('1.9.0') + '..')
        speaksAjp: name == 'backend-protocol' && written.upperAscii() == 'AJP' && releases.within(controller, '..1.8.5')
      return: (failsAlways || isValidated) && !speaksAjp

    # The value of an annotation under the controller's prefix, or ''.
    value:
      args: [object, name]
      return: meta.annotations(object)[?prefix(object) + name].orValue('')

    # The optional value of a switch as an Ingress sets it, or else as its controller's ConfigMap does.
    switchOf:
      args: [object, name]
      return: >-
        name in names(object) && !(name in invalidNames(object)) ? optional.ofNonZeroValue(value(object, name))
        : optional.ofNonZeroValue(config.setting(nginx.controller(object), name))
