apiVersion: portcullis/v1
kind: Library
metadata:
  name: redirects
spec:
  summary: What an Ingress makes nginx answer by itself.
  imports: [meta]
  exports: [answersByItself, answersEveryRequest]

  functions:
    # Whether an annotation makes the proxy answer without the backend, as a redirect does. Such an Ingress must still
    # name a backend, and often names a dummy.
    answersByItself:
      args: [object]
      return: meta.annotations(object).exists(key, written, makesProxyAnswer(key, written))

    makesProxyAnswer:
      args: [key, written]
      let:
        isRedirect: >-
          key.endsWith('/permanent-redirect') || key.endsWith('/temporal-redirect')
          || key in ['haproxy.org/request-redirect', 'haproxy-ingress.github.io/redirect-to']
        snippetAnswers: written.matches(r'return\s+(30|40|41|200)|proxy_pass\s|\s(permanent|redirect);')
      return: >-
        isRedirect || (key.endsWith('/rewrite-target') && isRedirectTarget(written))
        || (key.contains('-snippet') && snippetAnswers)

    # nginx redirects to a target that is a whole URL.
    isRedirectTarget:
      args: [target]
      return: target.trim().matches(r'^(https?://|\$scheme)')

    # Whether a snippet returns or redirects for every request, which it does only outside a block such as `if`.
    answersEveryRequest:
      args: [snippet]
      let:
        code: snippet.split('\n').map(line, line.split('#')[0]).join(' ')
        outsideBlocks: code.find('^[^{]*') + ';' + code.find('[^}]*$')
        answers: >-
          outsideBlocks
            .matches(r'(^|;)\s*(return\s|rewrite\s+"?\^?(/?\(?\.\*\)?|/)?\$?"?\s[^;]*(://|\spermanent|\sredirect))')
      return: "!code.contains('acme-challenge') && !code.contains('well-known') && answers"
