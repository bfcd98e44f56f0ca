apiVersion: portcullis/v1
kind: Library
metadata:
  name: config
spec:
  summary: What a controller's ConfigMap sets, and what the controller then does.
  imports: [annotation-names, meta, releases]
  # prettier-ignore
  exports:
    [allowsSnippets, dependsOnServiceForAddress, refusesDotsInPaths, riskLevelOf, riskOf, riskRanks, setting, settings,
     validatesPathsStrictly]

  data:
    # The levels of annotations-risk-level, as numbers that can be compared.
    riskRanks: { low: 0, medium: 1, high: 2, critical: 3 }
    # The keys of a controller's ConfigMap that are kept in memory. Add one here before a policy reads it.
    controllerSettingKeys:
      - allow-cross-namespace-resources
      - allow-snippet-annotations
      - annotation-value-word-blocklist
      - annotations-risk-level
      - block-cidrs
      - denylist-source-range
      - enable-modsecurity
      - enable-real-ip
      - force-ssl-redirect
      - global-auth-url
      - http-redirect-code
      - location-snippet
      - no-auth-locations
      - no-tls-redirect-locations
      - proxy-busy-buffers-size
      - server-snippet
      - ssl-redirect
      - strict-validate-path-type
      - use-forwarded-headers
      - use-proxy-protocol
      - whitelist-source-range

  checks:
    controllerSettingKeys: "value.matches('^[A-Za-z0-9._-]+$') ? '' : 'No ConfigMap can have such a key.'"

  functions:
    # A setting of the controller's ConfigMap; '' if it is not set.
    setting:
      args: [controller, name]
      return: "controller.configMap == '' ? '' : settings(controller)[?name].orValue('').trim()"

    # Whether the controller's own webhook refuses Exact and Prefix paths with unusual characters.
    validatesPathsStrictly:
      args: [controller]
      let:
        written: setting(controller, 'strict-validate-path-type')
      return: >-
        controller.flags['validating-webhook'] != '' && releases.within(controller, '1.8.0..')
        && (written == '' ? releases.within(controller, '1.12.0..') : meta.isTrue(written))

    # Whether the controller's own webhook refuses a dot in an Exact or Prefix path, as in /.well-known.
    refusesDotsInPaths:
      args: [controller]
      return: validatesPathsStrictly(controller) && inVersions(controller.version, ['1.8.0..1.12.5', '1.13.0..1.13.1'])

    # The highest risk that a controller allows an annotation, as a number of riskRanks. It reads a level that it does
    # not know as Low.
    riskLevelOf:
      args: [controller]
      let:
        written: setting(controller, 'annotations-risk-level').lowerAscii()
      return: >-
        !releases.within(controller, '1.9.0..') ? riskRanks.critical
        : written != '' ? riskRanks[?written].orValue(riskRanks.low)
        : inVersions(controller.version, '1.12.0..') ? riskRanks.high
        : riskRanks.critical

    # Whether a controller allows snippet annotations, by its setting or its release's default.
    allowsSnippets:
      args: [controller]
      let:
        written: setting(controller, 'allow-snippet-annotations')
      return: >-
        written == '' ? !inVersions(controller.version, '1.9.0..')
        : meta.isTrue(written) || !releases.within(controller, ['0.49.1..0.51.0', '1.0.1..'])

    # Whether a controller learns a client's address only if its Service keeps it. False where clients reach the pods
    # directly, or a proxy in front says who they are.
    dependsOnServiceForAddress:
      args: [controller]
      return: >-
        !controller.hostNetwork && controller.hostPorts.size() == 0
        && !['use-proxy-protocol', 'use-forwarded-headers', 'enable-real-ip']
            .exists(name, meta.isTrue(setting(controller, name)))

    # The risk that a controller sees in an annotation, as a number of riskRanks.
    riskOf:
      args: [name, controller]
      let:
        # Most releases forget to weigh the older name of the allow-list.
        isUnweighed: >-
          name == 'whitelist-source-range' && !releases.within(controller, ['1.13.8..1.13.9', '1.14.4..'])
          || name == 'x-forwarded-prefix' && releases.within(controller, '..1.9.4')
        risk: annotationNames.knownAnnotations[?name].risk.orValue('Low')
      return: 'isUnweighed ? riskRanks.low : riskRanks[risk.lowerAscii()]'

    # A controller's settings of controllerSettingKeys as written, without defaults; empty if it has no ConfigMap.
    settings:
      args: [controller]
      return: >-
        controller.configMap == '' ? {} : cluster.find('settingsByConfigMap', controller.configMap).first().orValue({})

  indexes:
    # The settings in a ConfigMap, by its NAMESPACE/NAME.
    settingsByConfigMap:
      kinds: [ConfigMap]
      when: has(object.data) && controllerSettingKeys.exists(key, key in object.data)
      keys: meta.id(object)
      value: object.data.transformMap(key, text, key in controllerSettingKeys, text)
