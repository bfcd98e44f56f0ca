apiVersion: portcullis/v1
kind: Library
metadata:
  name: cert-manager
spec:
  summary: The cert-manager that the cluster runs, and what its flags say.
  imports: [command-lines, pods]
  # prettier-ignore
  exports:
    [ambientCredentialKinds, ambientFlags, containers, describe, dnsCredentialFields, installed, issuerRef, version]

  kinds:
    Certificate: { group: cert-manager.io, version: v1, plural: certificates, scope: Namespaced }
    Issuer: { group: cert-manager.io, version: v1, plural: issuers, scope: Namespaced }
    ClusterIssuer: { group: cert-manager.io, version: v1, plural: clusterissuers, scope: Cluster }

  data:
    certManagerFlags:
      cluster-resource-namespace: { type: string }
      config: { type: string }
      default-issuer-group: { type: string }
      default-issuer-kind: { type: string }
      default-issuer-name: { type: string }
      feature-gates: { type: string }
    # With none of these fields, a DNS provider falls back on that identity.
    dnsCredentialFields:
      azureDNS: [clientID]
      cloudDNS: [serviceAccountSecretRef]
      route53: [auth, accessKeyID, accessKeyIDSecretRef]
    ambientFlags:
      Issuer: { name: issuer-ambient-credentials, default: false }
      ClusterIssuer: { name: cluster-issuer-ambient-credentials, default: true }

  let:
    installed: cluster.seen('all')[?0]
    version: installed.?version.orValue('')

  functions:
    containers:
      args: [object]
      return: >-
        pods.containers(object)
          .filter(c, c.?image.orValue('').contains('cert-manager')
            && parseImage(c.image).repository.matches('cert-manager(-controller|-rhel[0-9]+)?(-fips)?$'))

    issuerRef:
      args: [name, kind, group]
      return:
        name: name.orValue('')
        kind: >-
          kind.orValue('') == '' ? 'Issuer' : kind.value()
        group: >-
          group.orValue('') == '' ? 'cert-manager.io' : group.value()

    # What policies need to know of the cert-manager that a container of this workload runs.
    describe:
      args: [object, container]
      let:
        flags: parseFlags(commandLine(container, object.metadata.namespace), certManagerFlags)
        version: releaseIn(parseImage(container.image).tag)
        # A configuration file can hold any of these settings.
        hasConfigFile: commandLines.lastFlagValue(flags, 'config').hasValue()
        exactPathsOff: >-
          flags.exists(flag, flag.name == 'feature-gates'
            && flag.value.contains('ACMEHTTP01IngressPathTypeExact=false'))
      return:
        version: version
        namespace: object.metadata.namespace
        # Where the Secrets of ClusterIssuers belong, if the command line says so.
        resourceNamespace: >-
          [commandLines.lastFlagValue(flags, 'cluster-resource-namespace').orValue('')]
            .map(ns, ns.contains('$(') ? '' : ns)[0]
        defaultIssuer: >-
          issuerRef(commandLines.lastFlagValue(flags, 'default-issuer-name'),
            commandLines.lastFlagValue(flags, 'default-issuer-kind'),
            commandLines.lastFlagValue(flags, 'default-issuer-group'))
        hasConfigFile: hasConfigFile
        sendsExactPaths: version == '1.18.0' || (inVersions(version, '1.18.1..') && !exactPathsOff && !hasConfigFile)

  indexes:
    all:
      kinds: [Deployment]
      when: containers(object).size() > 0
      value: describe(object, containers(object)[0])

    # For each cert-manager, the kinds that may. A configuration file or a variable may allow either.
    ambientCredentialKinds:
      kinds: [Deployment]
      let:
        switches: "ambientFlags.transformMapEntry(_, flag, {flag.name: {'type': 'bool'}})"
        flags: parseFlags(commandLine(containers(object)[0], object.metadata.namespace), switches)
      when: containers(object).size() > 0
      value: >-
        ambientFlags.filter(kind, commandLines.lastFlagValue(flags, ambientFlags[kind].name)
            .optMap(given, given != 'false')
            .orValue(ambientFlags[kind].default || commandLines.lastFlagValue(flags, 'config').hasValue()))
