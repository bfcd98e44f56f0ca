apiVersion: portcullis/v1
kind: Policy
metadata:
  name: annotation-allowed
spec:
  summary: A controller refuses snippets, risky annotations and blocked words unless its ConfigMap allows them.
  description: Snippets are off by default from 1.9, and from 1.12 they also need annotations-risk-level Critical.
  kinds: [Ingress]
  imports: [annotation-names, annotations, config, nginx]
  let:
    nginxNames: annotations.names(object)
    nginxTitle: nginx.title(object)
    snippets: nginxNames.filter(name, name.endsWith('-snippet') && name in annotationNames.knownAnnotations)
    settings: config.settings(nginx.controller(object))
    snippetsOff: snippets.size() > 0 && !config.allowsSnippets(nginx.controller(object))
    level: config.riskLevelOf(nginx.controller(object))
    tooRisky: >-
      nginxNames.filter(name, annotationNames.knownAnnotations[?name].risk.hasValue()
        && config.riskOf(name, nginx.controller(object)) > level)
    needed: >-
      ['Low', 'Medium', 'High', 'Critical'][tooRisky.map(name, config.riskOf(name, nginx.controller(object))).max()]
    blocklist: config.setting(nginx.controller(object), 'annotation-value-word-blocklist')
    configMap: >-
      nginx.controller(object).configMap == '' ? 'a ConfigMap that --configmap names'
      : 'ConfigMap ' + nginx.controller(object).configMap
  # With its defaults, a controller refuses nothing but snippets.
  when: >-
    nginxNames.size() > 0 && nginx.isInSight(object)
    && (snippets.size() > 0 || 'annotation-value-word-blocklist' in settings || 'annotations-risk-level' in settings)
  rules:
    - name: snippets-off
      action: warn
      let:
        outcome: >-
          nginx.controller(object).flags['validating-webhook'] != '' || level < 3 ? 'refuse this Ingress for its'
          : 'serve this Ingress without its'
        snippetNames: snippets.join(' and ')
        alsoRiskLevel: >-
          level < 3 ? ' and annotations-risk-level: Critical' : ''
      when: snippetsOff
      field: object.metadata.annotations[annotations.prefix(object) + snippets[0]]
      message: Snippets are switched off in ${nginxTitle}, so it will ${outcome} ${snippetNames}.
      symptom: >-
        The snippet has no effect, or the controller's webhook says "annotation cannot be used. Snippet directives are
        disabled by the Ingress administrator"
      fix: >-
        Use ordinary annotations instead. If you trust all who can write Ingresses, set allow-snippet-annotations:
        "true"${alsoRiskLevel} in ${configMap}.
    - name: above-risk-level
      action: warn
      let:
        riskyNames: tooRisky.join(' and ')
        allowed: >-
          ['Low', 'Medium', 'High'][level]
      when: tooRisky.size() > 0 && !snippetsOff
      field: object.metadata.annotations[annotations.prefix(object) + tooRisky[0]]
      message: >-
        To use ${riskyNames} takes annotations-risk-level ${needed}, but ${nginxTitle} has ${allowed}, so it will refuse
        this Ingress.
      symptom: 404 for the whole Ingress; "contains risky annotation based on ingress configuration"
      fix: 'Do without the annotation, or set "annotations-risk-level: ${needed}" in ${configMap}.'
    - name: blocked-word
      action: warn
      for:
        name: "blocklist == '' ? [] : nginxNames"
      let:
        found: >-
          blocklist.split(',').map(word, word.trim())
            .filter(word, word != '' && annotations.value(object, name).contains(word))
        word: found[0]
      when: found.size() > 0
      field: object.metadata.annotations[annotations.prefix(object) + name]
      message: >-
        ${name} holds "${word}", which annotation-value-word-blocklist forbids, so ${nginxTitle} will refuse this
        Ingress.
      symptom: '"annotation contains invalid word"'
      fix: Do without it, or take it off the list in ${configMap}.
