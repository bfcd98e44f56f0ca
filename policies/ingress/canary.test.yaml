apiVersion: portcullis/v1
kind: Test
stateFiles: [cluster.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs }
  spec:
    ingressClassName: nginx
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
state:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: { name: first, namespace: docs, creationTimestamp: '2025-01-01T00:00:00Z' }
    spec:
      ingressClassName: nginx
      rules:
        [
          {
            host: wiki.docs.io,
            http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: old, port: { number: 80 } } } }] },
          },
        ]
cases:
  - name: a weighted canary
    set:
      {
        metadata.annotations:
          &weighted { nginx.ingress.kubernetes.io/canary: 'true', nginx.ingress.kubernetes.io/canary-weight: '0' },
      }
    expect: []
  - name: a weight alone
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/canary-weight: '10' } }
    expect: [{ rule: not-switched-on, value: 'true' }]
  - name: switched off between releases
    set:
      {
        metadata.annotations:
          { nginx.ingress.kubernetes.io/canary: 'false', nginx.ingress.kubernetes.io/canary-weight: '0' },
      }
    expect: []
  - name: nothing selects a request
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/canary: 'true' } }
    expect: [no-traffic]
  - name: a header value without its header
    set:
      {
        metadata.annotations:
          { nginx.ingress.kubernetes.io/canary: 'true', nginx.ingress.kubernetes.io/canary-by-header-value: beta },
      }
    expect: [value-without-header]
  - name: another path type than the primary
    set: { metadata.annotations: *weighted, 'spec.rules[0].http.paths[0].pathType': Exact }
    expect: [{ rule: no-primary, message: docs/first has /. }]
  - name: the primary is another controller's
    set: { metadata.annotations: *weighted }
    setState: { Ingress/first: { spec.ingressClassName: kong } }
    expect: [no-primary]
  - name: the primary's own backend
    set: { metadata.annotations: *weighted, 'spec.rules[0].http.paths[0].backend.service.name': old }
    expect: [same-backend]
  - name: a second canary
    set: { metadata.annotations: *weighted }
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: beta, namespace: docs, annotations: *weighted }
        spec:
          ingressClassName: nginx
          rules:
            [
              {
                host: wiki.docs.io,
                http:
                  {
                    paths: [{ path: /, pathType: Prefix, backend: { service: { name: beta, port: { number: 80 } } } }],
                  },
              },
            ]
    expect: [second-canary]
  - name: a primary in the same files, which will get the same class
    set: { metadata.annotations: *weighted }
    setState: { Ingress/first: { spec.ingressClassName: null } }
    fromFiles: [Ingress/first]
    expect: []
  - name: the canary's Service also has a host of its own
    set: { metadata.annotations: *weighted }
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: preview, namespace: docs }
        spec:
          ingressClassName: nginx
          rules:
            - host: next.docs.io
              http:
                paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
    expect: [{ rule: shared-backend, message: docs/preview }]
