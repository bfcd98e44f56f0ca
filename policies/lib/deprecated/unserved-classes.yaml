apiVersion: portcullis/v1
kind: Library
metadata:
  name: unserved-classes
spec:
  deprecated: true
  summary: Why no controller serves a class, and which class would do.
  imports: [classes, other-controllers, unserved]
  let:
    otherControllers: otherControllers.inSight
    ingressClassList: classes.namesTitle
  functions:
    unservedReason: { args: [route], return: unserved.reason(route) }
    idleReason: { args: [takers, route], return: 'unserved.idleReason(takers, route)' }
    unservedAnnotationReason: { args: [class, candidates], return: 'unserved.annotationReason(class, candidates)' }
    unservedFieldReason: { args: [class, candidates], return: 'unserved.fieldReason(class, candidates)' }
    skipsClassField: { args: [controller, route], return: 'unserved.skipsClassField(controller, route)' }
    flagValues: { args: [candidates, flag], return: 'unserved.flagValues(candidates, flag)' }
    workingClasses: { args: [route], return: unserved.workingClasses(route) }
  indexes:
    otherIngressControllers: otherControllers.imageWords
