apiVersion: portcullis/v1
kind: Library
metadata:
  name: references
spec:
  deprecated: true
  summary: The Services, Secrets and ConfigMaps that Ingresses and issuers refer to.
  imports: [config-maps, entrances, meta, protocols, secret-sources, secrets, services, wording]
  let:
    usualHttpPorts: protocols.usualHttpPorts
    ownName: meta.name(object)
    referenceKeys: >-
      [object.metadata.namespace + '/' + object.metadata.name, '*/' + object.metadata.name,
        object.metadata.namespace + '/*']
    secretKeys: secrets.keys(object)
    secretChain: secrets.chain(object)
    secretNames: secrets.certifiedNames(object)
    misplacedLeaf: secrets.misplacedLeaf(object)
    serviceSummary: services.summary(object)
  functions:
    qualifiedName: { args: [ns, reference], return: 'meta.qualifiedName(ns, reference)' }
    servicePortsNamed: { args: [service, port], return: 'services.portsNamed(service, port)' }
    servicePortsTitle: { args: [service], return: services.portsTitle(service) }
    expectsTls: { args: [port], return: protocols.expectsTls(port) }
    speaksPlainHttp: { args: [port, service], return: 'protocols.speaksPlainHttp(port, service)' }
    isExposed: { args: [service], return: services.isExposed(service) }
    offersPort80: { args: [service], return: services.offersPort80(service) }
    exposesController: { args: [service, controller], return: 'entrances.exposes(service, controller)' }
    controllerEntrances: { args: [controller], return: entrances.of(controller) }
    isSecretMissing: { args: [id], return: secretSources.isMissing(id) }
    likeliestName: { args: [name, others], return: 'wording.likeliestName(name, others)' }
    whereElse: { args: [name, namesakes, others], return: 'wording.whereElse(name, namesakes, others)' }
    keysTitle: { args: [keys], return: wording.keysTitle(keys) }
    secretHint: { args: [id], return: secrets.hint(id) }
    secretAdvice: { args: [id], return: secrets.advice(id) }
    serviceHome: { args: [name, preferred], return: 'services.home(name, preferred)' }
    serviceHint: { args: [ns, name], return: 'services.hint(ns, name)' }
  indexes:
    # Also by `exposed NAMESPACE`, if it can be reached from outside, and by `port-80 NAMESPACE`.
    services:
      kinds: [Service]
      keys: >-
        referenceKeys + (isExposed(serviceSummary) ? ['exposed ' + object.metadata.namespace] : [])
        + (offersPort80(serviceSummary) ? ['port-80 ' + object.metadata.namespace] : [])
      value: serviceSummary
    secrets:
      kinds: [Secret]
      when: object.?type.orValue('') != 'helm.sh/release.v1'
      keys: referenceKeys
      value:
        namespace: object.metadata.namespace
        name: object.metadata.name
        keys: secretKeys
        readable: secretChain.size() > 0
        names: secretNames
        misplacedLeaf: misplacedLeaf
    configMapNames: configMaps.byId
    secretMakers: secretSources.makers
