apiVersion: portcullis/v1
kind: Library
metadata:
  name: redirects
spec:
  summary: What an Ingress makes nginx answer by itself.
  imports: [meta]
  exports: [answersByItself, answersEveryRequest]

  functions:
    # An Ingress that only redirects must still name a backend, and often names a dummy.
    answersByItself:
      args: [object]
      return: >-
        meta.annotationKeys(object)
          .exists(key, key.endsWith('/permanent-redirect') || key.endsWith('/temporal-redirect')
            || key in ['haproxy.org/request-redirect', 'haproxy-ingress.github.io/redirect-to']
            || (key.endsWith('/rewrite-target') && isRedirectTarget(meta.annotations(object)[key]))
            || (key.contains('-snippet')
              && meta.annotations(object)[key]
                  .matches(r'return\s+(30|40|41|200)|proxy_pass\s|\s(permanent|redirect);')))

    # nginx redirects to a target that is a whole URL.
    isRedirectTarget:
      args: [target]
      return: target.trim().matches(r'^(https?://|\$scheme)')

    # Whether a snippet returns or redirects for every request, which it does only outside a block such as `if`.
    answersEveryRequest:
      args: [snippet]
      let:
        code: snippet.split('\n').map(line, line.split('#')[0]).join(' ')
      return: >-
        !code.contains('acme-challenge') && !code.contains('well-known')
        && (code.find('^[^{]*') + ';' + code.find('[^}]*$'))
          .matches(r'(^|;)\s*(return\s|rewrite\s+"?\^?(/?\(?\.\*\)?|/)?\$?"?\s[^;]*(://|\spermanent|\sredirect))')
