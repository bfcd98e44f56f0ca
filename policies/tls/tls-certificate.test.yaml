apiVersion: portcullis/v1
kind: Test
stateFiles: [../ingress/cluster.state.yaml, secrets.state.yaml]
object:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: wiki, namespace: docs }
  spec:
    ingressClassName: nginx
    tls: [{ hosts: [wiki.docs.io], secretName: wiki-tls }]
    rules:
      - host: wiki.docs.io
        http:
          paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }]
cases:
  - name: a wildcard covers one label
    expect: []
  - name: but not two
    set: &deep { 'spec.tls[0].hosts': [old.wiki.docs.io], 'spec.rules[0].host': old.wiki.docs.io }
    expect: [{ rule: host-not-covered, message: exactly one label }]
  - name: nor the domain itself, in an entry without hosts
    set: { 'spec.tls[0].hosts': null, 'spec.rules[0].host': docs.io }
    expect: [{ rule: host-not-covered, message: 'is for *.docs.io, not for docs.io' }]
  - name: cert-manager will issue it again
    set:
      {
        'spec.tls[0].hosts': [docs.io],
        'spec.rules[0].host': docs.io,
        metadata.annotations: { cert-manager.io/issuer: acme },
      }
    expect: []
  - name: a Certificate says what the Secret will hold
    unknown: [Secret]
    state:
      - apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: { name: apex, namespace: docs }
        spec: { secretName: wiki-tls, dnsNames: [docs.io] }
    expect: [{ rule: host-not-covered, message: Certificate apex }]
  - name: nothing is said of a certificate that cannot be read
    set: *deep
    setState: { Secret/wiki-tls: { stringData: { tls.crt: x, tls.key: x } } }
    expect: []
  - name: a new certificate leaves out a host in use
    object: &secret
      apiVersion: v1
      kind: Secret
      metadata: { name: wiki-tls, namespace: docs }
      stringData:
        tls.crt: |
          -----BEGIN CERTIFICATE-----
          MIH8MIGvoAMCAQICFEO0JsFijDjpVLpLs+1GmQl4+BamMAUGAytlcDASMRAwDgYD
          VQQDDAdUZXN0IENBMCAXDTI2MTIyNTA1NTEwNloYDzIxMjYxMjAxMDU1MTA2WjAP
          MQ0wCwYDVQQDDAR3aWtpMCowBQYDK2VwAyEAwLKMsI3SemBm+e71CBEYweeFPPLw
          c92VGQlKluQ1/46jGDAWMBQGA1UdEQQNMAuCCSouZG9jcy5pbzAFBgMrZXADQQAY
          Lu/710G49xfx+m66K4+KwT65cvN2S4Nfwx0HzEbW8/jntDWzukpPpEanf8SR5Kol
          FKJtuklK+utZlDvbnA4O
          -----END CERTIFICATE-----
    state:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: home, namespace: docs }
        spec:
          ingressClassName: nginx
          tls: [{ hosts: [docs.io], secretName: wiki-tls }]
          rules:
            [
              {
                host: docs.io,
                http:
                  {
                    paths: [{ path: /, pathType: Prefix, backend: { service: { name: wiki, port: { number: 80 } } } }],
                  },
              },
            ]
    expect: []
    breaks: [{ rule: host-not-covered, object: Ingress/home, message: not for docs.io }]
  - name: no Ingress uses it
    object: *secret
    expect: []
    breaks: []
  - name: a Certificate that leaves out the host of an Ingress
    object: &certificate
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: { name: blog, namespace: docs }
      spec: { secretName: blog-tls, dnsNames: [docs.io], issuerRef: { name: acme } }
    state: &blog
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: blog, namespace: docs }
        spec:
          ingressClassName: nginx
          tls: [{ hosts: [blog.docs.io], secretName: blog-tls }]
          rules: [{ host: blog.docs.io, http: { paths: [{ path: /, pathType: Prefix }] } }]
    expect: []
    breaks: [{ rule: host-not-covered, object: Ingress/blog }]
  - name: a Certificate that covers it
    object: *certificate
    state: *blog
    set: { spec.dnsNames: ['*.docs.io'] }
    expect: []
    breaks: []
