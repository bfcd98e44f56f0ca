apiVersion: portcullis/v1
kind: Library
metadata:
  name: hazards
spec:
  summary: Annotation values that switch authentication off, or stop nginx from reloading.
  imports: [annotation-names, annotation-values, classes, meta, nginx, other-controllers, prefixes, serving]
  # prettier-ignore
  exports:
    [annotationsApply, authBreakingNames, controllerDoubt, externalAuthBreakers, invalidAuthNames, isRead,
     reloadBreakingNames, validatesAnnotations]

  data:
    # The annotations whose invalid value makes a controller that validates annotations drop auth-url.
    externalAuthBreakers: [auth-always-set-cookie, auth-cache-duration, auth-request-redirect]
    # Sizes that get past the controller's validation and its template, and that nginx refuses. The template leaves out
    # an unreadable proxy-body-size or client-body-buffer-size.
    uncheckedSizes:
      proxy-buffer-size: '^[0-9]+[bBgG]$'
      proxy-busy-buffers-size: '^[0-9]+[bBgG]$'
      proxy-max-temp-file-size: '^[0-9]+[gG]$'

  checks:
    externalAuthBreakers: annotationNames.nameProblem(value)
    uncheckedSizes: >-
      key in annotationNames.knownAnnotations ? annotationValues.patternProblem(value)
      : annotationNames.nameProblem(key)

  functions:
    # Whether an Ingress may be denied for its annotations under the standard prefix. A canary may not, as its settings
    # are the primary's, nor an Ingress that has moved to another controller with its old annotations.
    annotationsApply:
      args: [object]
      let:
        class: classes.ownClass(object)
        isCanary: meta.isTrue(prefixes.standardValue(object, 'canary'))
        hasOthersAnnotations: meta.annotationKeys(object).exists(key, prefixes.vendorOf(key) != '')
        mayHaveMoved: classes.isForeign(class) || (!class.contains('nginx') && hasOthersAnnotations)
      return: '!mayHaveMoved && !isCanary && !otherControllers.serve(object)'

    # The names of the annotations with a size that gets into nginx.conf, where it fails every reload.
    reloadBreakingNames:
      args: [object]
      return: >-
        prefixes.standardNames(object)
          .filter(name, name in uncheckedSizes && prefixes.standardValue(object, name).matches(uncheckedSizes[name])
            && annotationsApply(object) && isRead(object, name))

    # The names of the annotations whose value makes the controller drop auth-url.
    authBreakingNames:
      args: [object]
      return: invalidAuthNames(object).filter(name, validatesAnnotations(object))

    # Whether the controller of an Ingress validates annotations; true if none is in sight. Without validation,
    # authentication holds beside a bad value.
    validatesAnnotations:
      args: [object]
      return: >-
        serving.controllersOf(object).size() == 0
        || serving.controllersOf(object).exists(c, c.flags['enable-annotation-validation'])

    # A rule's `doubt` for when the release or flags of the controller cannot be told, since validation depends on them;
    # else ''.
    controllerDoubt:
      args: [object]
      let:
        found: serving.controllersOf(object)
        isUnclear: found.size() > 0 && found.all(c, !c.flagsKnown || c.version == '')
      return: >-
        isUnclear ? 'The image and flags of ' + nginx.title(object) + ' do not show whether it validates annotations.'
        : ''

    # The names of the annotations beside auth-url whose value validation refuses, whether or not it is switched on.
    invalidAuthNames:
      args: [object]
      let:
        invalid: externalAuthBreakers.filter(name, !annotationNames.takes(name, prefixes.standardValue(object, name)))
      return: >-
        !('auth-url' in prefixes.standardNames(object)) || prefixes.standardValue(object, 'auth-url') == '' ? []
        : invalid.filter(name, annotationsApply(object) && isRead(object, name))

    # Whether a known annotation may be read under the standard prefix. It is false only if the controllers of the
    # Ingress are in sight and none reads it.
    isRead:
      args: [object, name]
      let:
        found: serving.controllersOf(object)
        standard: found.filter(c, c.flags['annotations-prefix'] + '/' == prefixes.standardPrefix)
      return: found.size() == 0 || standard.exists(c, annotationNames.isReadBy(c, name))
