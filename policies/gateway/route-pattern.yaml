apiVersion: portcullis/v1
kind: Policy
metadata:
  name: route-pattern
spec:
  summary: Gateway API has no globs and no capture groups, and reads a regular expression only where the type says so.
  kinds: [HTTPRoute]
  imports: [ingress, routes]
  params:
    # Words in the controllerName of implementations whose regular expressions are PCRE's.
    pcreControllers: [nginx, apisix, kong, haproxy]
  let:
    paths: routes.matches(object).map(match, match.?path).unwrapOpt().filter(path, has(path.value))
    literalPaths: >-
      paths.filter(path, path.value != '/' && path.?type.orValue('') != 'RegularExpression'
        && ingress.looksLikePattern(path.value))
    conditions: >-
      routes.matches(object).map(match, match.?headers.orValue([]) + match.?queryParams.orValue([])).flatten()
  rules:
    - name: literal-path
      action: warn
      for:
        path: literalPaths
      let:
        # What stands before a tail such as /*, /.* or /(.*).
        stem: path.value.find('^(/[A-Za-z0-9_-][A-Za-z0-9_.~-]*)*')
        isTail: path.value.substring(stem.size()).matches(r'^/?(\*+|\.\*|\(\.[*+]\))\$?$')
        prefix: "stem == '' ? '/' : stem.find('.*[^.]')"
        mended: "isTail && path.?type.orValue('') != 'Exact' ? optional.of(prefix) : optional.none()"
        advice: >-
          isTail ? 'Write "path: {type: PathPrefix, value: ' + prefix + '}", which matches everything below it.'
          : 'Use a plain prefix, or a regular expression with "type: RegularExpression".'
      field: path.value
      value: ${mended}
      message: ${path.value} is compared letter for letter, so it matches only URLs that really hold those signs.
      symptom: 404, while the route is Accepted
      fix: ${advice}

    - name: literal-value
      action: warn
      for:
        condition: conditions.filter(one, one.?type.orValue('Exact') == 'Exact')
      when: condition.?value.orValue('').matches(r'\.[*+]|^\^')
      field: condition.value
      message: ${condition.name} must equal ${condition.value} letter for letter.
      symptom: The rule gets no requests, while the route is Accepted
      fix: 'Add "type: RegularExpression" beside it.'

    - name: not-re2
      action: warn
      for:
        condition: (paths + conditions).filter(one, one.?type.orValue('') == 'RegularExpression' && has(one.value))
      let:
        problem: pcre(condition.value).problem
        mayUsePcre: routes.controllersOf(object).exists(name, params.pcreControllers.exists(word, name.contains(word)))
        cause: "problem != '' ? problem : 'RE2, which most implementations use, has no look-around or back-references'"
      when: '!isRe2(condition.value) && (problem != "" || !mayUsePcre)'
      field: condition.value
      message: '${condition.value} will not compile: ${cause}.'
      symptom: 404; the route's status says Accepted=False with UnsupportedValue, or nothing
      fix: Correct the pattern. To leave some paths out, give those a rule of their own.

    - name: literal-capture
      action: warn
      for:
        modifier: >-
          routes.filters(object).map(filter, filter.?urlRewrite.path.or(filter.?requestRedirect.path)).unwrapOpt()
      let:
        key: "has(modifier.replaceFullPath) ? 'replaceFullPath' : 'replacePrefixMatch'"
        written: modifier[?key].orValue('')
        variable: written.find(r'\$\{?[0-9]\}?|\\[0-9]|\$(request_)?uri')
        stem: written.find(r'^[^$\\]*')
        prefix: "stem == '' ? '/' : stem"
      when: variable != ''
      field: modifier[key]
      message: Gateway API has no capture groups or variables, so the path becomes ${written} letter for letter.
      symptom: The backend answers 404, and its log shows requests for ${written}
      fix: >-
        Match with a PathPrefix, and write "path: {type: ReplacePrefixMatch, replacePrefixMatch: ${prefix}}". That keeps
        the rest of the path.
