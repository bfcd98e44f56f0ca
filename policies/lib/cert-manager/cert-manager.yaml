apiVersion: portcullis/v1
kind: Library
metadata:
  name: cert-manager
spec:
  summary: The cert-manager that the cluster runs, and what its flags say.
  imports: [command-lines, meta, pods]
  # prettier-ignore
  exports:
    [ambientCredentialKinds, ambientFlags, containers, describe, dnsCredentialFields, ignores, installed, issuerRef,
     version]

  kinds:
    Certificate: { group: cert-manager.io, version: v1, plural: certificates, scope: Namespaced }
    Issuer: { group: cert-manager.io, version: v1, plural: issuers, scope: Namespaced }
    ClusterIssuer: { group: cert-manager.io, version: v1, plural: clusterissuers, scope: Cluster }

  data:
    # The flags of cert-manager's controller that are parsed, with their types.
    certManagerFlags:
      cluster-resource-namespace: { type: string }
      config: { type: string }
      default-issuer-group: { type: string }
      default-issuer-kind: { type: string }
      default-issuer-name: { type: string }
      feature-gates: { type: string }
    # The flags that decide whether cert-manager reads Gateways.
    gatewayFlags:
      cluster-resource-namespace: { type: string }
      enable-gateway-api: { type: bool }
      enable-gateway-api-listenerset: { type: bool }
      feature-gates: { type: string }
    # The fields that hold a DNS provider's credentials. With none of them, it falls back on cert-manager's identity.
    dnsCredentialFields:
      azureDNS: [clientID]
      cloudDNS: [serviceAccountSecretRef]
      route53: [auth, accessKeyID, accessKeyIDSecretRef]
    # For each kind of issuer, the flag that lets it use cert-manager's own identity, and that flag's default.
    ambientFlags:
      Issuer: { name: issuer-ambient-credentials, default: false }
      ClusterIssuer: { name: cluster-issuer-ambient-credentials, default: true }

  checks:
    certManagerFlags: "has(value.type) ? '' : 'It needs a type, such as string or bool.'"
    dnsCredentialFields: "size(value) > 0 ? '' : 'It needs at least one field.'"

  let:
    # The cert-manager seen in the cluster, as an optional of what `describe` gives.
    installed: cluster.seen('all')[?0]
    # The release of the cert-manager seen in the cluster; '' if there is none, or its tag does not tell.
    version: installed.?version.orValue('')

  functions:
    # The containers of a workload that run cert-manager's controller.
    containers:
      args: [object]
      return: >-
        pods.containers(object)
          .filter(c, c.?image.orValue('').contains('cert-manager')
            && parseImage(c.image).repository.matches('cert-manager(-controller|-rhel[0-9]+)?(-fips)?$'))

    # A reference to an issuer as {name, kind, group}, from three optionals and with cert-manager's defaults.
    issuerRef:
      args: [name, kind, group]
      return:
        name: name.orValue('')
        kind: >-
          kind.orValue('') == '' ? 'Issuer' : kind.value()
        group: >-
          group.orValue('') == '' ? 'cert-manager.io' : group.value()

    # What policies need to know of the cert-manager that a workload's container runs: {version, namespace,
    # resourceNamespace, defaultIssuer, hasConfigFile, sendsExactPaths}.
    describe:
      args: [object, container]
      let:
        flags: parseFlags(commandLine(container, meta.namespaceOf(object)), certManagerFlags)
        version: releaseIn(parseImage(container.image).tag)
        # A configuration file can hold any of these settings.
        hasConfigFile: commandLines.lastFlagValue(flags, 'config').hasValue()
        gates: flags.map(f, f.name == 'feature-gates', f.value).join(',')
        exactPathsOff: gates.contains('ACMEHTTP01IngressPathTypeExact=false')
        resourceNamespace: commandLines.lastFlagValue(flags, 'cluster-resource-namespace').orValue('')
        issuerName: commandLines.lastFlagValue(flags, 'default-issuer-name')
        issuerKind: commandLines.lastFlagValue(flags, 'default-issuer-kind')
        issuerGroup: commandLines.lastFlagValue(flags, 'default-issuer-group')
      return:
        version: version
        namespace: meta.namespaceOf(object)
        # Where the Secrets of ClusterIssuers belong, if the command line says so.
        resourceNamespace: "resourceNamespace.contains('$(') ? '' : resourceNamespace"
        defaultIssuer: issuerRef(issuerName, issuerKind, issuerGroup)
        hasConfigFile: hasConfigFile
        sendsExactPaths: version == '1.18.0' || (inVersions(version, '1.18.1..') && !exactPathsOff && !hasConfigFile)

    # Whether the cert-manager in sight is certain to ignore a kind, Gateway or ListenerSet.
    ignores:
      args: [kind]
      return: kind in cluster.seen('unreadKinds')[?0].orValue([])

    # Whether cert-manager's flags switch on one of ambientFlags, or may.
    lendsIdentity:
      args: [flags, switch]
      let:
        byDefault: switch.default || commandLines.lastFlagValue(flags, 'config').hasValue()
      return: commandLines.lastFlagValue(flags, switch.name).optMap(given, given != 'false').orValue(byDefault)

  indexes:
    all:
      kinds: [Deployment]
      when: containers(object).size() > 0
      value: describe(object, containers(object)[0])

    unreadKinds:
      kinds: [Deployment]
      let:
        container: containers(object)[0]
        own: describe(object, container)
        flags: parseFlags(commandLine(container, meta.namespaceOf(object)), gatewayFlags)
        gates: flags.map(f, f.name == 'feature-gates', f.value).join(',')
        # The gate alone did it before 1.15, and has been on by default since.
        readsGateways: >-
          gates.contains('ExperimentalGatewayAPISupport=true') && !inVersions(own.version, '1.15..')
          || commandLines.lastFlagValue(flags, 'enable-gateway-api').orValue('false') != 'false'
        readsListenerSets: >-
          commandLines.lastFlagValue(flags, 'enable-gateway-api-listenerset').orValue('false') != 'false'
          && !(inVersions(own.version, '..1.21') && !gates.matches('(ListenerSets|AllAlpha)=true'))
      when: containers(object).size() > 0
      value: >-
        own.hasConfigFile || flags.exists(f, !f.resolved && f.name != 'cluster-resource-namespace') ? []
        : !readsGateways ? ['Gateway', 'ListenerSet'] : !readsListenerSets ? ['ListenerSet'] : []

    # For each cert-manager, the kinds of issuer that may use its identity. A configuration file or a variable may allow
    # either.
    ambientCredentialKinds:
      kinds: [Deployment]
      let:
        switches: "ambientFlags.transformMapEntry(_, flag, {flag.name: {'type': 'bool'}})"
        flags: parseFlags(commandLine(containers(object)[0], meta.namespaceOf(object)), switches)
      when: containers(object).size() > 0
      value: ambientFlags.filter(kind, lendsIdentity(flags, ambientFlags[kind]))
