apiVersion: portcullis/v1
kind: Policy
metadata:
  name: ingress-class-controller
spec:
  summary: An IngressClass reaches ingress-nginx by its spec.controller, not by its name.
  description: Older releases of ingress-nginx answer "default backend - 404" for an Ingress that they do not serve.
  symptom: 404 Not Found and an empty ADDRESS for every Ingress of the class
  kinds: [IngressClass]
  imports: [controllers, meta, other-controllers]
  let:
    owner: object.?spec.controller.orValue('')
    namesakes: >-
      controllers.inSight.filter(c,
        c.flagsKnown && !c.version.startsWith('0.') && c.flags['ingress-class'] == meta.name(object))
  rules:
    - name: mismatch
      action: warn
      mirroredBy: [ingress-served/unserved-class]
      let:
        title: controllers.title(namesakes[0])
        wanted: namesakes[0].flags['controller-class']
        isTaken: >-
          namesakes.exists(c, c.flags['ingress-class-by-name'])
          || controllers.inSight.exists(c, !c.flagsKnown || c.flags['controller-class'] == owner)
      when: namesakes.size() > 0 && !isTaken && otherControllers.inSight.size() == 0
      field: object.spec.controller
      message: This class asks for ${owner}, but ${title} takes only classes that ask for ${wanted}.
      fix: 'Write "controller: ${wanted}". The field cannot be changed, so delete a stored IngressClass first.'
