apiVersion: portcullis/v1
kind: Library
metadata:
  name: tls
spec:
  deprecated: true
  summary: Which certificate ingress-nginx serves for which host.
  imports: [tls, wording]
  let:
    nginxEndsTls: tls.nginxEndsTls(object)
    mayBeIssued: tls.mayBeIssued(object)
  functions:
    hostsOfEntry: { args: [entry, ruleHosts, lone], return: 'tls.hostsOfEntry(entry, ruleHosts, lone)' }
    uncoveredHosts:
      args: [entry, ruleHosts, lone, names]
      return: tls.uncoveredHosts(entry, ruleHosts, lone, names)
    hostsLeftOut: { args: [secretName, names], return: 'tls.hostsLeftOut(object, secretName, names)' }
    defaultCertificateCovers: { args: [controller, host], return: 'tls.defaultCertificateCovers(controller, host)' }
    neighbourCertifies: { args: [host], return: 'tls.neighbourCertifies(object, host)' }
    certifiedElsewhere: { args: [host], return: 'tls.certifiedElsewhere(object, host)' }
    namesTitle: { args: [names], return: wording.namesTitle(names) }
