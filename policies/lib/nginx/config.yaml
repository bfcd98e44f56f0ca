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
    riskRanks: { low: 0, medium: 1, high: 2, critical: 3 }
    # Only these keys are kept in memory. Add one here before a policy reads it.
    controllerSettingKeys:
      - allow-cross-namespace-resources
      - allow-snippet-annotations
      - annotation-value-word-blocklist
      - annotations-risk-level
      - enable-real-ip
      - force-ssl-redirect
      - global-auth-url
      - proxy-busy-buffers-size
      - ssl-redirect
      - strict-validate-path-type
      - use-forwarded-headers
      - use-proxy-protocol

  functions:
    # A setting of the controller's ConfigMap; '' if it is not set.
    setting:
      args: [controller, name]
      return: "controller.configMap == '' ? '' : settings(controller)[?name].orValue('').trim()"

    # Whether the controller's own webhook refuses Exact and Prefix paths with unusual characters.
    validatesPathsStrictly:
      args: [controller]
      let:
        setting: setting(controller, 'strict-validate-path-type')
      return: >-
        controller.flags['validating-webhook'] != '' && releases.within(controller, '1.8.0..')
        && (setting == '' ? releases.within(controller, '1.12.0..') : meta.isTrue(setting))

    refusesDotsInPaths:
      args: [controller]
      return: validatesPathsStrictly(controller) && inVersions(controller.version, ['1.8.0..1.12.5', '1.13.0..1.13.1'])

    # As a number of riskRanks. The controller reads a word that it does not know as Low.
    riskLevelOf:
      args: [controller]
      let:
        setting: setting(controller, 'annotations-risk-level').lowerAscii()
      return: >-
        !releases.within(controller, '1.9.0..') ? 3
        : setting != '' ? riskRanks[?setting].orValue(0)
        : inVersions(controller.version, '1.12.0..') ? 2
        : 3

    allowsSnippets:
      args: [controller]
      let:
        setting: setting(controller, 'allow-snippet-annotations')
      return: >-
        setting == '' ? !inVersions(controller.version, '1.9.0..')
        : meta.isTrue(setting) || !releases.within(controller, ['0.49.1..0.51.0', '1.0.1..'])

    # False where clients reach the pods directly, or a proxy in front says who they are.
    dependsOnServiceForAddress:
      args: [controller]
      return: >-
        !controller.hostNetwork && controller.hostPorts.size() == 0
        && !['use-proxy-protocol', 'use-forwarded-headers', 'enable-real-ip']
            .exists(name, meta.isTrue(setting(controller, name)))

    # As a number of riskRanks. Most releases forget to weigh the older name of the allow-list.
    riskOf:
      args: [name, controller]
      return: >-
        (name == 'whitelist-source-range' && !releases.within(controller, ['1.13.8..1.13.9', '1.14.4..']))
          || (name == 'x-forwarded-prefix' && releases.within(controller, '..1.9.4'))
          ? 0
        : riskRanks[annotationNames.knownAnnotations[?name].risk.orValue('Low').lowerAscii()]

    # The settings as written, without defaults; empty if there is no such ConfigMap.
    settings:
      args: [controller]
      return: >-
        controller.configMap == '' ? {} : cluster.find('settingsByConfigMap', controller.configMap).first().orValue({})

  indexes:
    settingsByConfigMap:
      kinds: [ConfigMap]
      when: has(object.data) && controllerSettingKeys.exists(key, key in object.data)
      keys: object.metadata.namespace + '/' + object.metadata.name
      value: object.data.transformMap(key, setting, key in controllerSettingKeys, setting)
