apiVersion: portcullis/v1
kind: Policy
metadata:
  name: tls-chain-order
spec:
  summary: tls.crt must start with the server's own certificate, followed by those that issued it.
  symptom: >-
    Browsers get the "Kubernetes Ingress Controller Fake Certificate"; the controller logs "certificate and private key
    does not have a matching public key" and "tls: private key does not match public key"
  imports: [certificates, ingress, secrets, tls]
  let:
    misplacedLeaf: secrets.misplacedLeaf(object)
  rules:
    - name: leaf-not-first
      action: warn
      mirroredBy: [tls-chain-order/uses-misordered-secret]
      kinds: [Secret]
      let:
        first: secrets.chain(object)[0]
      when: "'tls.key' in secrets.keys(object) && misplacedLeaf != ''"
      field: "object.?stringData[?'tls.crt'].hasValue() ? object.stringData['tls.crt'] : object.data['tls.crt']"
      message: >-
        tls.crt starts with the CA certificate "${first.subject}", and the one for ${misplacedLeaf} comes later. The key
        is compared with the first.
      fix: "Put the server's certificate first: cat server.crt intermediate.crt > tls.crt"
    - name: uses-misordered-secret
      action: warn
      kinds: [Ingress]
      for:
        entry: 'tls.nginxEndsTls(object) && !certificates.areAskedFor(object) ? ingress.tlsEntries(object) : []'
        secret: cluster.seen('secrets.byId', request.namespace + '/' + entry.?secretName.orValue(''))
      when: secret.misplacedLeaf != ''
      field: entry.secretName
      message: In Secret ${secret.name}, a CA certificate stands before the one for ${secret.misplacedLeaf}.
      fix: "Create the Secret again with the server's certificate first: cat server.crt intermediate.crt > tls.crt"
