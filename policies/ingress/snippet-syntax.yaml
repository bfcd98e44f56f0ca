apiVersion: portcullis/v1
kind: Policy
metadata:
  name: snippet-syntax
spec:
  summary: A snippet that nginx refuses stops it from reloading, for every Ingress.
  description: From 1.11.5 and 1.12.1 the controller's own webhook no longer tests the configuration.
  kinds: [Ingress]
  imports: [annotation-names, annotations, config, meta, nginx]
  for:
    annotation: annotations.names(object).filter(name, name in ['configuration-snippet', 'server-snippet'])
  let:
    controller: nginx.controller(object)
    nginxTitle: nginx.title(object)
    key: annotations.prefix(object) + annotation
    annotationField: object.metadata.annotations[key]
    lines: >-
      meta.annotations(object)[key].split('\n').map(line, line.trim()).filter(line, line != '' && !line.startsWith('#'))
  when: >-
    lines.size() > 0 && !annotations.isCanary(object) && config.allowsSnippets(controller)
    && config.riskLevelOf(controller) == config.riskRanks.critical
  rules:
    - name: duplicate-directive
      action: warn
      let:
        # A nested location may set them again.
        outermost: lines.join(' ').split('location ')[0]
        repeated: >-
          outermost.split(';').map(statement, statement.replace('}', '').trim().find('^[a-z_]+'))
            .filter(word, word in annotationNames.singleDirectives)
        directive: repeated[0]
        replacement: annotations.prefix(object) + annotationNames.singleDirectives[directive]
      when: annotation == 'configuration-snippet' && repeated.size() > 0
      field: annotationField
      message: >-
        ${annotation} sets ${directive}, which the controller already sets in every location. nginx refuses the second,
        so no Ingress of ${nginxTitle} gets updates.
      symptom: The controller logs "Unexpected failure reloading the backend" with "directive is duplicate"
      fix: Take ${directive} out of the snippet, and use the annotation ${replacement}.
    - name: missing-semicolon
      action: warn
      let:
        last: lines[lines.size() - 1]
      when: "!last.matches(r'[;}]\\s*(#.*)?$')"
      field: annotationField
      message: >-
        ${annotation} ends in "${last}" without a semicolon, so it runs into the controller's next directive. That
        directive is lost, or the reload fails for every Ingress.
      symptom: The controller logs "Unexpected failure reloading the backend" with "invalid number of arguments"
      fix: End the line with a semicolon.
