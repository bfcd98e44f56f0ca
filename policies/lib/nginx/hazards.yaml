apiVersion: portcullis/v1
kind: Library
metadata:
  name: hazards
spec:
  summary: Annotation values that switch authentication off, or stop nginx from reloading.
  imports: [annotation-names, annotation-values, classes, meta, nginx, other-controllers, prefixes, releases, serving]
  # prettier-ignore
  exports:
    [annotationsApply, authBreakingNames, controllerDoubt, externalAuthBreakers, invalidAuthNames, isRead,
     reloadBreakingNames, validatesAnnotations]

  data:
    # A controller that validates annotations drops auth-url with an invalid value of these.
    externalAuthBreakers: [auth-always-set-cookie, auth-cache-duration, auth-request-redirect]
    # Sizes that get past the controller's validation and its template, and that nginx refuses. The template leaves out
    # an unreadable proxy-body-size or client-body-buffer-size.
    uncheckedSizes:
      proxy-buffer-size: '^[0-9]+[bBgG]$'
      proxy-busy-buffers-size: '^[0-9]+[bBgG]$'
      proxy-max-temp-file-size: '^[0-9]+[gG]$'

  functions:
    # A denial spares a canary, whose settings are the primary's, and an Ingress that has moved to another controller
    # with its old annotations still on it.
    annotationsApply:
      args: [object]
      return: >-
        !classes.isForeign(classes.ownClass(object)) && !meta.isTrue(prefixes.standardValue(object, 'canary'))
        && (classes.ownClass(object).contains('nginx')
          || !meta.annotationKeys(object).exists(key, prefixes.vendorOf(key) != ''))
        && !otherControllers.serve(object)

    reloadBreakingNames:
      args: [object]
      return: >-
        prefixes.standardNames(object)
          .filter(name, name in uncheckedSizes && prefixes.standardValue(object, name).matches(uncheckedSizes[name])
            && annotationsApply(object) && isRead(object, name))

    authBreakingNames:
      args: [object]
      return: invalidAuthNames(object).filter(name, validatesAnnotations(object))

    # Without validation a bad value beside auth-url is used or ignored, and authentication holds.
    validatesAnnotations:
      args: [object]
      return: >-
        serving.controllersOf(object).size() == 0
        || serving.controllersOf(object).exists(c, c.flags['enable-annotation-validation'])

    # For denials. Validation goes by the controller's release and flags.
    controllerDoubt:
      args: [object]
      return: >-
        serving.controllersOf(object).size() > 0
          && serving.controllersOf(object).all(c, !c.flagsKnown || c.version == '')
          ? 'Whether ' + nginx.title(object) + ' does cannot be told from its image and flags.'
        : ''

    # The names of the values beside auth-url that validation refuses.
    invalidAuthNames:
      args: [object]
      return: >-
        !('auth-url' in prefixes.standardNames(object)) || prefixes.standardValue(object, 'auth-url') == '' ? []
        : externalAuthBreakers.filter(name, !annotationValues.fitsType(annotationNames.knownAnnotations[name].type,
          prefixes.standardValue(object, name))
          && annotationsApply(object) && isRead(object, name))

    # False only where the controllers that serve the Ingress are in sight, and none reads the annotation under the
    # standard prefix.
    isRead:
      args: [object, name]
      return: >-
        serving.controllersOf(object).size() == 0
        || serving.controllersOf(object)
            .exists(c, c.flags['annotations-prefix'] + '/' == prefixes.standardPrefix
              && releases.within(c, annotationNames.knownAnnotations[name].?since.orValue('0.9.0') + '..'))
