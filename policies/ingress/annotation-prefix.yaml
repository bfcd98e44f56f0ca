apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-prefix
spec:
  summary: A controller reads only the annotations under its own prefix.
  description: >-
    Charts often carry annotations for several controllers, so one whose twin is there under the right prefix is left
    alone.
  symptom: The annotation has no effect, and nothing is logged
  kinds: [Ingress]
  imports: [annotation-names, annotations, classes, meta, nginx, prefixes]
  let:
    controller: nginx.controller(object)
    nginxPrefix: annotations.prefix(object)
    nginxNames: annotations.names(object)
    nginxTitle: nginx.title(object)
    ownClass: classes.ownClass(object)
    others: meta.annotationKeys(object).filter(key, !key.startsWith(nginxPrefix))
    foreign: others.filter(key, prefixes.vendorOf(key) != '')
    # F5's controller is also called NGINX Ingress, so its annotations are taken for this one's even among right ones.
    misdirected: >-
      foreign.filter(key, key.startsWith('nginx.') ? !(annotationNames.counterpart(meta.keyName(key)) in nginxNames)
        : nginxNames.size() == 0)
    standard: meta.annotationKeys(object).filter(key, key.startsWith(prefixes.standardPrefix))
  when: meta.annotationKeys(object).size() > nginxNames.size()
  rules:
    - name: wrong-prefix
      action: warn
      for:
        key: "nginx.serves(object) ? others.filter(key, annotationNames.misplacedName(key) != '') : []"
      let:
        prefix: meta.keyPrefix(key)
        name: annotationNames.misplacedName(key)
        setting: >-
          annotationNames.removedAnnotations[?meta.keyName(key)].value.optMap(v, ' with the value ' + v).orValue('')
        isRefused: key.startsWith(prefixes.standardPrefix) && controller.flags['validating-webhook'] != ''
        seen: >-
          isRefused ? 'The controller\'s webhook says "this deployment has a custom annotation prefix defined"'
          : annotationNames.symptomWithout(name) + ', and nothing is logged'
        because: "nginxPrefix == prefixes.standardPrefix ? '' : ', its --annotations-prefix'"
        isGeneric: prefix in ['ingress.kubernetes.io', 'kubernetes.io', '']
        isMisspelt: >-
          (nearest(prefix + '/', [nginxPrefix]).hasValue() && !prefix.endsWith('.ingress.kubernetes.io'))
          || nearest(prefix.split('.')[0], ['nginx']).hasValue()
        isMeantForNginx: "!(prefix in prefixes.vendorPrefixes) && (isGeneric || prefix.contains('nginx') || isMisspelt)"
        isHarmless: meta.keyName(key) in annotationNames.removedAnnotations && meta.annotations(object)[key] == 'false'
      when: '!(name in nginxNames) && controller.flagsKnown && !isHarmless && isMeantForNginx'
      field: object.metadata.annotations[key]
      message: >-
        ${key} is ignored: ${nginxTitle} reads only annotations under ${nginxPrefix}${because}.
      symptom: ${seen}
      fix: Rename it to ${nginxPrefix}${name}${setting}.
    - name: other-controller
      action: warn
      let:
        key: misdirected[0]
        twin: annotationNames.counterpart(meta.keyName(key))
        annotationIs: >-
          misdirected.size() == 1 ? key + ' is' : misdirected.join(', ') + ' are'
        vendor: prefixes.vendorOf(key)
        seen: annotationNames.symptomWithout(twin)
        advice: >-
          twin != '' ? 'Use ' + nginxPrefix + twin + ' instead'
          : 'Use the matching annotation under ' + nginxPrefix + ', if there is one'
      when: >-
        nginx.serves(object) && misdirected.size() > 0
        && (nginx.isInSight(object) || classes.ownController(object) != '')
      field: object.metadata.annotations[key]
      message: ${annotationIs} for ${vendor}, but this Ingress is served by ingress-nginx, which ignores that.
      symptom: ${seen}, and nothing is logged
      fix: ${advice}, or move the Ingress to that controller's class.
    - name: served-by-f5
      action: warn
      let:
        annotationIs: >-
          standard.size() == 1 ? standard[0] + ' is' : standard.join(', ') + ' are'
      when: >-
        classes.ownController(object) == 'nginx.org/ingress-controller' && !nginx.serves(object) && standard.size() > 0
        && foreign.size() == 0
      field: object.metadata.annotations[standard[0]]
      message: >-
        ${annotationIs} for ingress-nginx, but class ${ownClass} belongs to F5's NGINX Ingress Controller, which ignores
        that.
      fix: Use the matching annotations under nginx.org/, or a class of ingress-nginx.
