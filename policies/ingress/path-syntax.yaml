apiVersion: portcullis/v1
kind: Policy
metadata:
  name: path-syntax
spec:
  summary: A path must mean to ingress-nginx what it seems to say, and get past its checks.
  description: >-
    Paths are plain prefixes, even with pathType ImplementationSpecific, until use-regex or rewrite-target on any
    Ingress of the host makes all of them regular expressions.
  kinds: [Ingress]
  imports: [annotations, config, ingress, nginx, regex-mode, releases, wording]
  for:
    location: ingress.unusualPaths(object)
  let:
    controller: nginx.controller(object)
    nginxPrefix: annotations.prefix(object)
    nginxTitle: nginx.title(object)
    pathType: location.entry.?pathType.orValue('ImplementationSpecific')
    isRegex: regexMode.appliesTo(object, location.host)
    isGlob: location.path.matches(r'^[A-Za-z0-9_./-]*[A-Za-z0-9_/-]\*\*?$')
    isSuffixGlob: location.path.matches(r'^[A-Za-z0-9_/-]*/\*\.[A-Za-z0-9]+$')
    hasQuery: location.path.matches(r'^[A-Za-z0-9_./-]*\?\w+=')
    stem: >-
      location.path.matches(r'^/\*+$') ? '/' : location.path.replace('/**', '').replace('/*', '').replace('*', '')
    # Charts for several controllers list both /app and /app/*.
    hasPlainTwin: isGlob && [stem, stem + '/'].exists(twin, ingress.hasPath(object, location.host, twin))
    intendedNames: annotations.intendedNames(object)
    # A misspelt, misplaced or invalid annotation has a finding of its own.
    meansRegex: >-
      'rewrite-target' in intendedNames || 'use-regex' in annotations.invalidNames(object)
      || ('use-regex' in intendedNames && !('use-regex' in annotations.names(object)))
    takenLiterally: >-
      !isRegex && !annotations.isCanary(object) && ingress.looksLikePattern(location.path) && !hasPlainTwin
      && !meansRegex && releases.within(controller, '0.20.0..')
  when: nginx.serves(object)
  rules:
    - name: glob
      action: warn
      let:
        mended: >-
          pathType == 'Exact' ? optional.none() : optional.of(stem)
      when: takenLiterally && isGlob
      field: location.entry.path
      value: ${mended}
      message: ingress-nginx has no globs, so ${location.path} matches only URLs with a real * in them.
      symptom: 404 Not Found from nginx, or "default backend - 404"
      fix: 'Write "path: ${stem}" with "pathType: Prefix", which matches everything below it.'
    - name: literal-regex
      action: warn
      let:
        site: wording.hostTitle(location.host)
        # A {placeholder} or a *.suffix is no regular expression yet.
        expression: >-
          location.path.split('/').map(part, part.matches(r'^\{[A-Za-z_]\w*\}$') ? '[^/]+'
            : part.matches(r'^\*\.\w+$') ? r'.*\' + part.substring(1) + '$'
            : part == '*' ? '[^/]+' : part == '**' ? '.*' : part).join('/')
      when: takenLiterally && !isGlob && !hasQuery
      field: location.entry.path
      message: >-
        ${location.path} is compared letter for letter, since nothing switches on regular expressions for ${site}.
      symptom: 404 Not Found from nginx, or "default backend - 404"
      fix: >-
        Add the annotation ${nginxPrefix}use-regex: "true", and write "path: ${expression}" with "pathType:
        ImplementationSpecific". Or use a plain prefix.
    - name: query-string
      action: warn
      let:
        plain: location.path.split('?')[0]
      when: takenLiterally && hasQuery
      field: location.entry.path
      message: nginx compares paths without their query string, so ${location.path} matches no request.
      symptom: 404 Not Found from nginx, or "default backend - 404"
      fix: 'Write "path: ${plain}", and let the application look at the query.'
    - name: glob-as-regex
      action: warn
      let:
        mended: location.path.replace('/*.', r'/.*\.') + '$'
      when: isSuffixGlob && isRegex && !annotations.isCanary(object)
      field: location.entry.path
      message: >-
        ${location.path} is read as a regular expression, in which /* means any number of slashes, not any file name.
      symptom: 404 Not Found from nginx, or "default backend - 404"
      fix: 'Write "path: ${mended}" with "pathType: ImplementationSpecific".'
    - name: strict-path-type
      action: warn
      let:
        mended: >-
          pathType == 'Prefix' ? optional.of('ImplementationSpecific') : optional.none()
        punctuation: "config.refusesDotsInPaths(controller) ? '- _ /' : '- _ . /'"
        isRefused: config.refusesDotsInPaths(controller) || !location.path.matches('^[A-Za-z0-9_./-]*$')
        isReportedElsewhere: takenLiterally || (isRegex && (isSuffixGlob || pcre(location.path).problem != ''))
      when: >-
        pathType != 'ImplementationSpecific' && config.validatesPathsStrictly(controller) && isRefused
        && !isReportedElsewhere
      field: location.entry.pathType
      value: ${mended}
      message: >-
        The webhook of ${nginxTitle} refuses ${location.path} with pathType ${pathType}: strict-validate-path-type
        allows only letters, digits and ${punctuation} there.
      symptom: '"ingress contains invalid paths: path ${location.path} cannot be used with pathType ${pathType}"'
      fix: 'Write "pathType: ImplementationSpecific", which ingress-nginx treats like Prefix.'
