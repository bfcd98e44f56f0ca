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
state: [{ apiVersion: v1, kind: Secret, metadata: { name: users, namespace: docs }, stringData: { auth: x } }]
cases:
  - name: all three parts
    set:
      {
        metadata.annotations:
          &basic { nginx.ingress.kubernetes.io/auth-type: basic, nginx.ingress.kubernetes.io/auth-secret: users },
      }
    expect: []
  - name: no type
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/auth-secret: users } }
    expect: [{ rule: no-type, value: basic }]
  - name: no secret
    set: { metadata.annotations: { nginx.ingress.kubernetes.io/auth-type: basic } }
    expect: [no-secret]
  - name: the file is under another key
    set: { metadata.annotations: *basic }
    setState: { Secret/users: { stringData: { htpasswd: x } } }
    expect: [{ rule: missing-key, message: only htpasswd }]
  - name: a key for each user
    set:
      {
        metadata.annotations:
          {
            nginx.ingress.kubernetes.io/auth-type: basic,
            nginx.ingress.kubernetes.io/auth-secret: docs/users,
            nginx.ingress.kubernetes.io/auth-secret-type: auth-map,
          },
      }
    setState: { Secret/users: { stringData: { ada: x } } }
    expect: []
  - name: a Secret in use loses its key
    object: { apiVersion: v1, kind: Secret, metadata: { name: users, namespace: docs }, stringData: { htpasswd: x } }
    state:
      &reader [
        {
          apiVersion: networking.k8s.io/v1,
          kind: Ingress,
          metadata: { name: wiki, namespace: docs, annotations: *basic },
          spec: {},
        },
      ]
    expect: []
    breaks: [{ rule: missing-key, object: Ingress/docs/wiki }]
  - name: a Secret in use keeps it
    object: { apiVersion: v1, kind: Secret, metadata: { name: users, namespace: docs }, data: { auth: eA== } }
    state: *reader
    expect: []
    breaks: []
  - name: a password file read as a map
    set:
      metadata.annotations:
        nginx.ingress.kubernetes.io/auth-type: 'basic'
        nginx.ingress.kubernetes.io/auth-secret: 'file'
        nginx.ingress.kubernetes.io/auth-secret-type: 'auth-map'
    state: [{ apiVersion: v1, kind: Secret, metadata: { name: file, namespace: docs }, stringData: { auth: x } }]
    expect: [file-read-as-map]
