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
    controller: nginx.controller(object)
    nginxNames: annotations.names(object)
    nginxTitle: nginx.title(object)
    snippets: nginxNames.filter(name, name.endsWith('-snippet') && name in annotationNames.knownAnnotations)
    settings: config.settings(controller)
    snippetsOff: snippets.size() > 0 && !config.allowsSnippets(controller)
    level: config.riskLevelOf(controller)
    levelNames: "['Low', 'Medium', 'High', 'Critical']"
    weighed: nginxNames.filter(name, annotationNames.knownAnnotations[?name].risk.hasValue())
    tooRisky: weighed.filter(name, config.riskOf(name, controller) > level)
    needed: levelNames[tooRisky.map(name, config.riskOf(name, controller)).max()]
    blocklist: config.setting(controller, 'annotation-value-word-blocklist')
    configMap: "controller.configMap == '' ? 'a ConfigMap that --configmap names' : 'ConfigMap ' + controller.configMap"
  # With its defaults, a controller refuses nothing but snippets.
  when: >-
    nginxNames.size() > 0 && nginx.isInSight(object)
    && (snippets.size() > 0 || 'annotation-value-word-blocklist' in settings || 'annotations-risk-level' in settings)
  rules:
    - name: snippets-off
      action: warn
      replaces: [snippets-in-use/refused]
      let:
        outcome: >-
          controller.flags['validating-webhook'] != '' || level < config.riskRanks.critical
          ? 'refuse this Ingress for its' : 'serve this Ingress without its'
        snippetNames: snippets.join(' and ')
        alsoRiskLevel: >-
          level < config.riskRanks.critical ? ' and annotations-risk-level: Critical' : ''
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
      replaces: [snippets-in-use/refused]
      let:
        riskyNames: tooRisky.join(' and ')
        allowed: levelNames[level]
      when: tooRisky.size() > 0 && !snippetsOff
      field: object.metadata.annotations[annotations.prefix(object) + tooRisky[0]]
      message: >-
        annotations-risk-level ${needed} is needed for ${riskyNames}, but ${nginxTitle} has ${allowed}, so it will
        refuse this Ingress.
      symptom: 404 for the whole Ingress; "contains risky annotation based on ingress configuration"
      fix: 'Do without the annotation, or set "annotations-risk-level: ${needed}" in ${configMap}.'
    - name: blocked-word
      action: warn
      for:
        annotation: "blocklist == '' ? [] : nginxNames"
      let:
        words: blocklist.split(',').map(word, word.trim()).filter(word, word != '')
        found: words.findFirst(word, annotations.value(object, annotation).contains(word))
        word: found.value()
      when: found.hasValue()
      field: object.metadata.annotations[annotations.prefix(object) + annotation]
      message: >-
        ${annotation} holds "${word}", which annotation-value-word-blocklist forbids, so ${nginxTitle} will refuse this
        Ingress.
      symptom: '"annotation contains invalid word"'
      fix: Do without it, or take it off the list in ${configMap}.
