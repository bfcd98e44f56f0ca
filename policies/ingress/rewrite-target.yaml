apiVersion: portcullis/v1
kind: Policy
metadata:
  name: rewrite-target
spec:
  summary: rewrite-target replaces the whole path, and keeps only what capture groups carry over.
  description: >-
    Up to ingress-nginx 0.21 the rest of the path was appended to the target, and many examples still assume that.
  symptom: Every URL reaches the application as one and the same path; pages load without their scripts and styles
  kinds: [Ingress]
  imports: [annotations, ingress, nginx, releases]
  let:
    paths: ingress.paths(object)
    annotation: object.metadata.annotations[annotations.prefix(object) + 'rewrite-target']
    target: annotations.value(object, 'rewrite-target')
    usedGroups: "[1, 2, 3, 4, 5, 6, 7, 8, 9].filter(n, target.contains('$' + string(n)))"
    # A path that stands for one URL has nothing to carry over: /app$, or /app beside /app/(.*).
    tails: "['/(.*)', '/(.+)', '(.*)', '(.+)']"
    subtrees: >-
      paths.filter(p, !p.path.endsWith('$') && !tails.exists(tail, ingress.hasPath(object, p.host, p.path + tail)))
    short: >-
      paths.all(p, pcre(p.path).groups >= usedGroups[0]) ? []
      : subtrees.filter(p, pcre(p.path).problem == '' && pcre(p.path).groups < usedGroups[0])
    # /metrics to /actuator/prometheus is one page for another, unless the path or the target stands for a tree.
    flattened: >-
      subtrees.filter(p, !p.exact && p.path != target && !p.path.matches(r'\.[a-z]+$') && pcre(p.path).problem == ''
        && (target.endsWith('/') || p.path == '/' || p.path.endsWith('(.*)')))
    # The plain start of the first faulty path, to build the advice on.
    stem: >-
      (usedGroups.size() > 0 ? short : flattened)[0].path.find('^(/[A-Za-z0-9_-]+)*')
    base: "target.contains('$') || target.endsWith('/') ? target.find('^[^$]*') : target + '/'"
    newPath: "stem == '' ? '/(.*)' : stem + '(/|$)(.*)'"
    newTarget: "base + (stem == '' ? '$1' : '$2')"
    advice: >-
      'Write "path: ' + newPath + '" with "pathType: ImplementationSpecific" and "rewrite-target: ' + newTarget
      + '". If the path should stay as it is, remove the annotation.'
  when: >-
    'rewrite-target' in annotations.names(object) && !annotations.isCanary(object)
    && !('rewrite-target' in annotations.invalidNames(object)) && releases.within(nginx.controller(object), '0.22.0..')
  rules:
    - name: missing-group
      action: warn
      let:
        reference: >-
          '$' + string(usedGroups[0])
        first: short[0]
        groupsSeen: >-
          pcre(first.path).groups == 0 ? 'no capture group' : 'too few capture groups'
        # The target suits the other paths, so it must stay.
        remedy: >-
          short.size() == subtrees.size() ? advice
          : 'Move path ' + first.path + ' to an Ingress of its own, without rewrite-target.'
      when: usedGroups.size() > 0 && short.size() > 0
      field: annotation
      message: >-
        rewrite-target ${target} uses ${reference}, but path ${first.path} has ${groupsSeen}, so that is always empty.
      fix: ${remedy}
    - name: rest-of-path-lost
      action: warn
      let:
        first: flattened[0]
      # A target such as /maintenance.html is one page on purpose.
      when: target.startsWith('/') && !target.matches(r'\$|\?|\.[a-z]+$') && flattened.size() > 0
      field: annotation
      message: >-
        rewrite-target ${target} has no $1, so every request under ${first.path} reaches the backend as just ${target}.
      fix: ${advice}
    - name: wrong-group
      action: warn
      let:
        split: paths.filter(p, p.path.endsWith('(/|$)(.*)') && pcre(p.path).groups == 2)
        first: split[0]
        mended: target.replace('$1', '$2')
      when: usedGroups == [1] && short.size() == 0 && split.size() > 0
      field: annotation
      message: >-
        rewrite-target ${target} uses $1, which in ${first.path} is only the slash. The rest of the path is in $2.
      fix: Set it to "${mended}".
