apiVersion: portcullis/v1
kind: Library
metadata:
  name: lets-encrypt
spec:
  summary: What Let's Encrypt refuses.
  exports: [exampleDomains, letsEncryptDirectories, objection, privateSuffixes, retiredAcmeServers]

  data:
    # The addresses of Let's Encrypt's `production` and `staging` directories.
    letsEncryptDirectories:
      production: https://acme-v02.api.letsencrypt.org/directory
      staging: https://acme-staging-v02.api.letsencrypt.org/directory
    # The addresses of ACME v1 servers that are switched off, each with its successor.
    retiredAcmeServers:
      https://acme-v01.api.letsencrypt.org/directory: https://acme-v02.api.letsencrypt.org/directory
      https://acme-staging.api.letsencrypt.org/directory: https://acme-staging-v02.api.letsencrypt.org/directory
    # Common last labels of a name that are not in the public suffix list.
    # prettier-ignore
    privateSuffixes:
      [local, localhost, localdomain, internal, lan, home, corp, intranet, private, test, example, invalid, svc,
       cluster, consul, homelab, k8s, kube, minikube, tld]
    # Domains whose names resolve to the address that they spell, as web.10.0.0.5.nip.io does.
    addressDomains: [nip.io, sslip.io]
    # The most used public suffixes of two labels.
    publicSuffixes: [co.uk, org.uk, com.au, com.br, com.cn, com.mx, com.tr, co.in, co.jp, co.kr, co.nz, co.za]
    # The domains that are reserved for examples.
    exampleDomains: [example.com, example.net, example.org]
    # Blocks of addresses that cannot be reached from the internet.
    # prettier-ignore
    reservedAddresses:
      [0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 127.0.0.0/8, 169.254.0.0/16, 172.16.0.0/12, 192.0.2.0/24, 192.168.0.0/16,
       198.51.100.0/24, 203.0.113.0/24, '::1', 'fc00::/7', 'fe80::/10', '2001:db8::/32']

  checks:
    retiredAcmeServers: "key.matches('^https?://.*[^/]$') ? '' : 'Write the whole address, without a slash at its end.'"
    privateSuffixes: "value.matches('^[a-z0-9-]+$') ? '' : 'Write one label in lower case, without a dot.'"
    addressDomains: domainProblem(value)
    publicSuffixes: "value.matches('^[a-z0-9-]+([.][a-z0-9-]+)+$') ? '' : 'Write it in lower case, like co.uk.'"
    exampleDomains: domainProblem(value)
    reservedAddresses: "addressesOverlap(value, value) ? '' : 'Write an address or a block, such as 10.0.0.0/8.'"

  functions:
    # Why Let's Encrypt will not certify a name of an Ingress or a Certificate; '' if it may.
    objection:
      args: [object, name]
      let:
        host: >-
          (name.startsWith('*.') ? name.substring(2) : name).lowerAscii()
        labels: host.split('.')
        suffix: labels[labels.size() - 1]
        toAddress: "isReserved(host) ? 'it is a private or reserved address' : ''"
        # The API server has checked the characters of an Ingress's hosts.
        hasOddCharacters: object.kind != 'Ingress' && !host.matches(r'^[a-z0-9-]+(\.[a-z0-9-]+)*$')
        isTooLong: host.size() > 63 && (host.size() > 253 || labels.exists(label, label.size() > 63))
        toForm: >-
          hasOddCharacters ? 'it may hold only letters, digits, hyphens and inner dots, after at most one leading *.'
          : labels.size() == 1 ? 'it has no dot'
          : labels.size() > 10 ? 'it has more than 10 labels'
          : isTooLong ? 'it is too long, or one of its labels is'
          : ''
        domain: labels[labels.size() - 2] + '.' + suffix
        spelt: host.find('([0-9]{1,3}[.-]){4}[a-z]+[.]io$').replace('-', '.').find('^[0-9.]*[0-9]')
        toSpelt: "isReserved(spelt) ? 'it resolves to ' + spelt + ', which cannot be reached from the internet' : ''"
        toDomain: >-
          suffix in privateSuffixes ? '.' + suffix + ' is not a public suffix'
          : host in publicSuffixes ? 'it is a public suffix itself'
          : domain in exampleDomains ? 'it is reserved for examples'
          : domain == 'home.arpa' ? 'it is reserved for home networks'
          : domain in addressDomains ? toSpelt
          : ''
      return: >-
        (suffix < 'a' || host.contains(':')) && isIP(host) ? toAddress : toForm != '' ? toForm : toDomain

    isReserved:
      args: [address]
      return: reservedAddresses.exists(block, addressesOverlap(block, address))

    domainProblem:
      args: [domain]
      return: >-
        domain.matches('^[a-z0-9-]+[.][a-z0-9-]+$') ? '' : 'Write two labels in lower case, such as example.com.'
