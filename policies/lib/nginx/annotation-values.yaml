apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotation-values
spec:
  summary: The values that each type of ingress-nginx annotation takes, and what a bad one does.
  # prettier-ignore
  exports:
    [annotationShapes, annotationTypes, fitsType, invalidValueEffects, invalidValueSymptoms, patternProblem, wants]

  data:
    # The types of annotation values, by name.
    # oneOf, pattern  what is valid; wants says a pattern in words
    # spaces          removed or trimmed before the comparison
    # anyCase         oneOf is compared without regard to case
    # always          a bad value fails even where annotation validation is off
    annotationTypes:
      bool:
        oneOf: ['1', 't', 'T', 'true', 'True', 'TRUE', '0', 'f', 'F', 'false', 'False', 'FALSE']
        wants: 'true or false'
        always: true
      int: { pattern: '^[+-]?[0-9]+$', wants: 'a whole number without a unit', always: true }
      size:
        pattern: '^[0-9]+[bkmgBKMG]?$'
        wants: 'a whole number with an optional k or m, such as 8m'
        spaces: removed
        always: true
      cidrList: { wants: 'IP addresses or CIDR blocks separated by commas', always: true }
      text: {}
      token: { pattern: '^[A-Za-z0-9._~/:-]*$', wants: 'letters, digits and - . _ ~ / :', spaces: removed }
      words: { pattern: '^[A-Za-z0-9._~/: -]*$', wants: 'letters, digits, spaces and - . _ ~ / :' }
      wordList: { pattern: '^[A-Za-z0-9._~/:, -]*$', wants: 'letters, digits, spaces, commas and - . _ ~ / :' }
      url:
        pattern: '^[A-Za-z0-9._~/:,?&=-]*$'
        wants: 'letters, digits and - . _ ~ / : , ? & =, with no $variable'
        spaces: removed
      redirect:
        pattern: '^[A-Za-z0-9._~/:,?&=-]*$'
        wants: 'a URL of letters, digits and - . _ ~ / : , ? & =, with no $variable'
      urlWithVariables:
        pattern: '^[A-Za-z0-9._~/:,?&=$-]*$'
        wants: 'a URL of letters, digits and - . _ ~ / : , ? & = $'
        spaces: removed
      path: { pattern: '^[A-Za-z0-9._~/:$-]*$', wants: 'a path of letters, digits and - . _ ~ / : $' }
      spacedPath:
        pattern: '^[A-Za-z0-9._~/:$-]*$'
        wants: 'a path of letters, digits and - . _ ~ / : $'
        spaces: removed
      variable: { pattern: '^[A-Za-z0-9_${}-]*$', wants: 'nginx variables, letters, digits, - and _', spaces: removed }
      headerList: { pattern: '^[A-Za-z0-9_,-]*$', wants: 'header names separated by commas', spaces: removed }
      regexChars:
        pattern: '^[A-Za-z0-9._~/:$^&=|?*+(){}\[\]\\-]*$'
        wants: 'a regular expression without spaces, commas or quotes'
      serverName:
        pattern: '^[A-Za-z0-9._~/:$^&=|?*+(){}\[\]\\-]*$'
        wants: 'a host name or URL without spaces, commas or quotes'
        spaces: trimmed
      serverNameList:
        pattern: '^[A-Za-z0-9._~/:,$^&=|?*+(){}\[\]\\-]*$'
        wants: 'host names separated by commas'
        spaces: removed
      serviceName:
        pattern: '^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$'
        wants: 'the bare name of a Service in this namespace'
        always: true
      commonName: { pattern: '^CN=', wants: 'CN= and a regular expression' }
      onOff: { oneOf: ['on', 'off'], spaces: trimmed, always: true }
      authType: { oneOf: [basic, digest], spaces: removed, always: true }
      authSecretType: { oneOf: [auth-file, auth-map], spaces: removed, always: true }
      httpMethod: { oneOf: [CONNECT, DELETE, GET, HEAD, OPTIONS, PATCH, POST, PUT, TRACE], spaces: removed }
      verifyClient: { oneOf: ['on', 'off', optional, optional_no_ca], spaces: removed }
      errorPage:
        pattern: '^(@[\w-]+|((https?://)?[A-Za-z0-9.-]+(:[0-9]+)?)?(/[\w.-]+)*/?)$'
        wants: 'a URL or path without a query, or an @location'
        spaces: removed
      backendProtocol:
        oneOf: [HTTP, HTTPS, AUTO_HTTP, GRPC, GRPCS, FCGI]
        spaces: trimmed
        anyCase: true
        always: true
      connection: { oneOf: [close, keep-alive], spaces: removed }
      corsOrigins:
        pattern: '^(\*|([a-z]://|\*\.|:[0-9]|[A-Za-z0-9.,-])*)$'
        wants: '* or origins such as https://app.example.com, separated by commas and without a path'
        spaces: removed
      corsMethods:
        pattern: '^[A-Za-z]((,\s?|\s)?[A-Za-z])*,?\s?$'
        wants: 'HTTP methods separated by commas'
        spaces: removed
      corsExpose:
        pattern: '^[\w*-]((,\s?|\s)?[\w*-])*,?\s?$'
        wants: 'header names separated by commas'
        spaces: removed
      statusList: { pattern: '^([45,][0-9][0-9],?)*$', wants: '4xx and 5xx codes separated by commas', spaces: removed }
      fileName: { pattern: '^[\w.-]+$', wants: 'a file name', spaces: removed }
      word: { pattern: '^[\w-]*$', wants: 'letters, digits, - and _', spaces: removed }
      loadBalance:
        oneOf: [round_robin, ewma, chash, chashsubset, sticky_balanced, sticky_persistent]
        spaces: trimmed
      cookieDomain:
        pattern: '^(off|[A-Za-z0-9._~/:-]+\s+[A-Za-z0-9._~/:-]+)$'
        wants: 'off, or two domains separated by a space'
      nextUpstream:
        pattern: '^((off|error|timeout|invalid_header|non_idempotent|http_(403|404|429|500|502|503|504))\s?)+$'
        wants: 'conditions of proxy_next_upstream separated by spaces, such as error timeout http_502'
        always: true
      httpVersion: { oneOf: ['1.0', '1.1'], spaces: trimmed, always: true }
      proxyCiphers: { pattern: '^[A-Za-z0-9_+:!-]*$', wants: 'an OpenSSL cipher list', spaces: removed }
      ciphers: { pattern: '^([\w!:+-]|@STRENGTH|@SECLEVEL=[0-5])*$', wants: 'an OpenSSL cipher list', spaces: removed }
      tlsProtocols:
        pattern: '^(TLSv1\.[23])*$'
        wants: 'TLSv1.2, TLSv1.3 or both, separated by a space'
        spaces: removed
      satisfy: { oneOf: [all, any], spaces: trimmed, always: true }
      affinity: { oneOf: [cookie], spaces: trimmed, always: true }
      affinityMode: { oneOf: [balanced, persistent], spaces: trimmed, always: true }
      affinityCanary: { oneOf: [sticky, legacy], spaces: trimmed, always: true }
      seconds: { pattern: '^[+-]?[0-9]+$', wants: 'a number of seconds without a unit', spaces: trimmed, always: true }
      samesite: { oneOf: [None, Lax, Strict], spaces: trimmed, anyCase: true }
    # The annotations with values that pass validation and still cannot work. Each has the pattern of a working value,
    # that pattern in words, and what becomes of other values.
    annotationShapes:
      auth-cache-duration:
        pattern: '^([^,]*[0-9](ms|[smhdwMy])[^,]*(,|$)|\s*,)*\s*$'
        wants: status codes and a time with its unit, such as "200 202 10m, 401 5m"
        outcome: Every path of this Ingress will answer 503.
      permanent-redirect:
        pattern: '^\s*([a-z]+://|/|\$)'
        wants: a URL with its scheme
        outcome: Browsers take it for a path on this host.
      proxy-cookie-path:
        pattern: '^\s*(off\s*$|\S+\s+\S)'
        wants: a path and its replacement, such as "/ /app/"
        outcome: nginx refuses it, so no Ingress of that controller gets updates.
      rewrite-target:
        pattern: '^([^$]|\$[\w{])*$'
        wants: a group or variable after each $, such as "/$2"
        outcome: nginx refuses it, so no Ingress of that controller gets updates.
      temporal-redirect:
        pattern: '^\s*http'
        wants: a URL that starts with http:// or https://
        outcome: The controller ignores it.
    # What the controller does with a bad value, by the words that `invalid` has in knownAnnotations.
    invalidValueEffects:
      ignored: The controller ignores it and uses the default.
      unchecked: The controller uses it unchecked; if nginx refuses it, no Ingress of that controller gets updates.
      featureOff: The controller switches off the whole feature that it belongs to.
      unavailable: Every path of this Ingress will answer 503.
      refused: The controller will refuse this Ingress.
    # What one sees of a bad value, by the words that `invalid` has in knownAnnotations.
    invalidValueSymptoms:
      unchecked: New and changed Ingresses have no effect
      featureOff: The other annotations of that feature have no effect either
      unavailable: 503 Service Temporarily Unavailable
      refused: The controller's webhook denies the Ingress, or it answers 404

  checks:
    annotationTypes: >-
      !(value.?spaces.orValue('trimmed') in ['removed', 'trimmed']) ? 'Its spaces must be removed or trimmed.'
      : has(value.pattern) && !has(value.wants) ? 'Its pattern needs wants, which says it in words.'
      : patternProblem(value.?pattern.orValue(''))
    annotationShapes: >-
      has(value.pattern) && has(value.wants) && has(value.outcome) ? patternProblem(value.pattern)
      : 'It needs pattern, wants and outcome.'

  functions:
    # Whether a value is valid for a type of annotationTypes. An empty value counts as unset, and fits.
    fitsType:
      args: [typeName, written]
      let:
        rule: annotationTypes[typeName]
        text: >-
          !has(rule.spaces) ? written : rule.spaces == 'trimmed' ? written.trim() : written.replace(' ', '')
        isChoice: >-
          text in rule.oneOf || (has(rule.anyCase) && rule.oneOf.exists(v, v.lowerAscii() == text.lowerAscii()))
      # A line break is invalid, unless the type trims it away.
      return: >-
        written == '' ? true
        : has(rule.oneOf) ? isChoice
        : has(rule.pattern) ? !text.contains('\n') && text.matches(rule.pattern)
        : typeName != 'cidrList' || text.split(',').all(item, isAddressOrBlock(item.trim()))

    # CEL refuses IPv4-mapped IPv6 addresses, which the controller takes.
    isAddressOrBlock:
      args: [text]
      return: isCIDR(text) || isIP(text) || text.lowerAscii().startsWith('::ffff:')

    # What a type of annotationTypes takes, in words.
    wants:
      args: [typeName]
      let:
        rule: annotationTypes[typeName]
      return: >-
        has(rule.wants) ? rule.wants : (rule.oneOf.size() == 1 ? 'only ' : 'one of ') + rule.oneOf.join(', ')

    # What is wrong with a pattern in a table, as a sentence; or ''.
    patternProblem:
      args: [pattern]
      return: "isRe2(pattern) ? '' : 'Its pattern is not a regular expression in RE2 syntax.'"
