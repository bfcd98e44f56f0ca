apiVersion: portcullis/v1
kind: Library
metadata:
  name: lets-encrypt
spec:
  summary: What Let's Encrypt refuses.
  exports: [exampleDomains, letsEncryptDirectories, objection, privateSuffixes, retiredAcmeServers]

  data:
    letsEncryptDirectories:
      production: https://acme-v02.api.letsencrypt.org/directory
      staging: https://acme-staging-v02.api.letsencrypt.org/directory
    retiredAcmeServers:
      https://acme-v01.api.letsencrypt.org/directory: https://acme-v02.api.letsencrypt.org/directory
      https://acme-staging.api.letsencrypt.org/directory: https://acme-staging-v02.api.letsencrypt.org/directory
    # Common last labels that are not in the public suffix list.
    # prettier-ignore
    privateSuffixes:
      [local, localhost, localdomain, internal, lan, home, corp, intranet, private, test, example, invalid, svc,
       cluster, consul, homelab, k8s, kube, minikube, tld]
    # Their names resolve to the address that they spell, as web.10.0.0.5.nip.io does.
    addressDomains: [nip.io, sslip.io]
    # The most used public suffixes of two labels.
    publicSuffixes: [co.uk, org.uk, com.au, com.br, com.cn, com.mx, com.tr, co.in, co.jp, co.kr, co.nz, co.za]
    exampleDomains: [example.com, example.net, example.org]
    # prettier-ignore
    reservedAddresses:
      [0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 169.254.0.0/16, 172.16.0.0/12, 192.0.2.0/24, 192.168.0.0/16,
       198.51.100.0/24, 203.0.113.0/24, '::1', 'fc00::/7', 'fe80::/10', '2001:db8::/32']

  functions:
    # Why Let's Encrypt will not certify a name; '' if it may.
    objection:
      args: [object, name]
      let:
        host: >-
          (name.startsWith('*.') ? name.substring(2) : name).lowerAscii()
        labels: host.split('.')
        suffix: labels[labels.size() - 1]
        toAddress: >-
          reservedAddresses.exists(block, addressesOverlap(block, host)) ? 'it is a private or reserved address' : ''
        # The API server has checked the characters of an Ingress's hosts.
        toForm: >-
          object.kind != 'Ingress' && !host.matches(r'^[a-z0-9-]+(\.[a-z0-9-]+)*$')
          ? 'it may hold only letters, digits, hyphens and inner dots, after at most one leading *.'
          : labels.size() == 1 ? 'it has no dot'
          : labels.size() > 10 ? 'it has more than 10 labels'
          : host.size() > 63 && (host.size() > 253 || labels.exists(label, label.size() > 63))
          ? 'it is too long, or one of its labels is'
          : ''
        domain: labels[labels.size() - 2] + '.' + suffix
        spelt: host.find('([0-9]{1,3}[.-]){4}[a-z]+[.]io$').replace('-', '.').find('^[0-9.]*[0-9]')
        toDomain: >-
          suffix in privateSuffixes ? '.' + suffix + ' is not a public suffix'
          : host in publicSuffixes ? 'it is a public suffix itself'
          : domain in exampleDomains ? 'it is reserved for examples'
          : domain == 'home.arpa' ? 'it is reserved for home networks'
          : domain in addressDomains && reservedAddresses.exists(block, addressesOverlap(block, spelt))
          ? 'it resolves to ' + spelt + ', which cannot be reached from the internet'
          : ''
      return: >-
        (suffix < 'a' || host.contains(':')) && isIP(host) ? toAddress : toForm != '' ? toForm : toDomain
