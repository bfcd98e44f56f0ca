apiVersion: portcullis/v1
kind: Test
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs }
  spec:
    ingressClassName: nginx
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: '/', pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
cases:
  - name: an empty path is /
    set: { 'spec.rules[0].http.paths': [{ backend: { service: { name: wiki } } }] }
    expression: paths(object).map(p, [p.host, p.path, p.exact])
    value: [[wiki.docs.io, /, false]]
  - name: the path of a challenge is not among the paths
    set:
      {
        'spec.rules[0].http.paths':
          [
            {
              path: '/.well-known/acme-challenge/x',
              pathType: Prefix,
              backend: { service: { name: cm-acme-http-solver-a, port: { number: 80 } } },
            },
          ],
      }
    expression: >-
      [paths(object).size(), everyPath(object).size()]
    value: [0, 1]
  - name: a backend counts once
    set:
      {
        'spec.rules[0].http.paths':
          [
            { path: '/a', pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } },
            { path: '/b', pathType: Prefix, backend: { service: { name: blog, port: { number: 80 } } } },
            { path: '/c', pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } },
          ],
      }
    expression: distinctServices(object).map(s, s.name)
    value: [wiki, blog]
  - name: an Exact path does not compete with a Prefix one
    set:
      {
        'spec.rules[0].http.paths':
          [
            { path: '/x', pathType: Prefix, backend: { service: { name: a, port: { number: 80 } } } },
            { path: '/x', pathType: Exact, backend: { service: { name: b, port: { number: 80 } } } },
            { path: '/x', pathType: ImplementationSpecific, backend: { service: { name: c, port: { number: 80 } } } },
          ],
      }
    expression: paths(object).map(p, backendOf(firstPathLike(object, p)))
    value: ['a:80', 'b:80', 'a:80']
  - name: only a pattern at the start is open-ended
    expression: >-
      ['/(.*)', '/app(.*)', '/.well-known/x'].map(path, isOpenEnded(path))
    value: [true, false, false]
