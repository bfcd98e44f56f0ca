apiVersion: portcullis/v1
kind: Library
metadata:
  name: certificate-annotations
spec:
  summary: The annotations that cert-manager reads on an Ingress, and the values that they take.
  imports: [meta]
  exports: [certManagerAnnotations, isCertManagerLike, valueWanted]

  data:
    # What cert-manager 1.0 to 1.21 reads on an Ingress, or copies from it. `since` is the first release that does.
    certManagerAnnotations:
      cert-manager.io/issuer: {}
      cert-manager.io/cluster-issuer: {}
      cert-manager.io/issuer-kind: {}
      cert-manager.io/issuer-group: {}
      cert-manager.io/common-name: {}
      cert-manager.io/issue-temporary-certificate: {}
      cert-manager.io/duration: { since: 1.2.0, atLeast: 1h }
      cert-manager.io/renew-before: { since: 1.2.0, atLeast: 5m }
      cert-manager.io/renew-before-percentage:
        { since: 1.16.0, pattern: '^[1-9][0-9]?$', wants: a whole number from 1 to 99 }
      cert-manager.io/usages: { since: 1.2.0 }
      cert-manager.io/revision-history-limit:
        { since: 1.9.0, pattern: '^\+?0*[1-9][0-9]*$', wants: a whole number from 1 }
      cert-manager.io/private-key-algorithm: { since: 1.9.0, oneOf: [RSA, ECDSA, Ed25519] }
      cert-manager.io/private-key-encoding: { since: 1.9.0, oneOf: [PKCS1, PKCS8] }
      cert-manager.io/private-key-size: { since: 1.9.0 }
      cert-manager.io/private-key-rotation-policy: { since: 1.9.0, oneOf: [Never, Always] }
      cert-manager.io/email-sans: { since: 1.12.0 }
      cert-manager.io/uri-sans: {}
      cert-manager.io/subject-organizations: { since: 1.12.0 }
      cert-manager.io/subject-organizationalunits: { since: 1.12.0 }
      cert-manager.io/subject-countries: { since: 1.12.0 }
      cert-manager.io/subject-provinces: { since: 1.12.0 }
      cert-manager.io/subject-localities: { since: 1.12.0 }
      cert-manager.io/subject-postalcodes: { since: 1.12.0 }
      cert-manager.io/subject-streetaddresses: { since: 1.12.0 }
      cert-manager.io/subject-serialnumber: { since: 1.12.0 }
      cert-manager.io/secret-template: { since: 1.15.0, pattern: '(?s)^\s*\{.*\}\s*$', wants: a JSON object }
      cert-manager.io/alt-names: { since: 1.21.0 }
      cert-manager.io/ip-sans: { since: 1.21.0 }
      acme.cert-manager.io/http01-edit-in-place: { oneOf: ['true', 'false'] }
      acme.cert-manager.io/http01-ingress-class: {}
      acme.cert-manager.io/http01-ingress-ingressclassname: { since: 1.20.0 }
    # The words that cert-manager.io/usages takes.
    # prettier-ignore
    keyUsages:
      [signing, digital signature, content commitment, key encipherment, key agreement, data encipherment, cert sign,
       crl sign, encipher only, decipher only, any, server auth, client auth, code signing, email protection, s/mime,
       ipsec end system, ipsec tunnel, ipsec user, timestamping, ocsp signing, microsoft sgc, netscape sgc]

  checks:
    certManagerAnnotations: entryProblem(value)

  functions:
    # Whether an annotation's prefix looks like cert-manager's, misspelt or not.
    isCertManagerLike:
      args: [key]
      return: key.contains('cert') && meta.keyPrefix(key).matches('cert[-_.]?man[a-z]*ger')

    # What one of certManagerAnnotations takes, in words, if a text is not that; else ''.
    valueWanted:
      args: [object, key, text]
      let:
        entry: certManagerAnnotations[key]
        algorithm: meta.annotations(object)[?'cert-manager.io/private-key-algorithm'].orValue('RSA')
        durationWanted: >-
          isDuration(text) && duration(text) >= duration(entry.atLeast)
          ? '' : 'a duration of at least ' + entry.atLeast + ' in h, m or s, such as 2160h'
        choiceWanted: "text in entry.oneOf ? '' : 'one of ' + entry.oneOf.join(', ')"
        patternWanted: "text.matches(entry.pattern) ? '' : entry.wants"
        usagesWanted: >-
          text.split(',').all(usage, usage.trim() in keyUsages)
          ? '' : 'key usages separated by commas, such as digital signature,server auth'
        fitsRsa: text.matches('^[0-9]{4}$') && int(text) >= 2048 && int(text) <= 8192
        sizeWanted: >-
          algorithm == 'ECDSA' && !(text in ['256', '384', '521']) ? '256, 384 or 521 for ECDSA'
          : algorithm == 'RSA' && !fitsRsa ? '2048 to 8192 for RSA'
          : ''
      return: >-
        has(entry.atLeast) ? durationWanted
        : has(entry.oneOf) ? choiceWanted
        : has(entry.pattern) ? patternWanted
        : key == 'cert-manager.io/usages' ? usagesWanted
        : key == 'cert-manager.io/private-key-size' ? sizeWanted
        : ''

    isDuration:
      args: [text]
      return: text.matches(r'^([0-9]{1,6}(\.[0-9]+)?(h|m|s|ms|us|ns)){1,4}$')

    entryProblem:
      args: [entry]
      let:
        hasRelease: string(entry.?since.orValue('1.0.0')).matches(r'^\d+\.\d+\.\d+$')
        hasDuration: isDuration(string(entry.?atLeast.orValue('1h')))
      return: >-
        !hasRelease ? 'Its since must be a release, such as 1.21.0.'
        : !hasDuration ? 'Its atLeast must be a duration, such as 1h.'
        : !isRe2(entry.?pattern.orValue('')) ? 'Its pattern is not a regular expression in RE2 syntax.'
        : has(entry.pattern) && !has(entry.wants) ? 'Its pattern needs wants, which says it in words.'
        : ''
