apiVersion: portcullis/v1
kind: Policy
metadata:
  name: setting-name
spec:
  summary: ingress-nginx silently ignores a key of its ConfigMap that its release does not know.
  description: >-
    A key is reported only if none of the controllers that read the ConfigMap knows it. A vendor's build may have keys
    of its own, so there only a likely slip or an annotation's name is reported.
  symptom: The setting has no effect, and nothing is logged
  kinds: [ConfigMap]
  imports: [annotation-names, annotation-repairs, controllers, setting-names, streams]
  let:
    readers: settingNames.readers(object, 'configmap')
    title: controllers.title(readers[0])
    table: settingNames.knownSettings
    isUpstream: readers.all(c, c.family == 'upstream')
    # The controller takes most keys in any case.
    unreadKeys: >-
      object.data.filter(key,
        !(key.lowerAscii() in table && readers.exists(c, settingNames.isReadBy(c, key.lowerAscii()))))
    # A key that is empty or switched off asks for nothing.
    askingKeys: >-
      unreadKeys.filter(key, object.data[key] != '' && annotationRepairs.switchWords[?object.data[key]].orValue(true))
  when: size(readers) > 0 && has(object.data) && readers.all(c, settingNames.isDescribed(c))
  rules:
    - name: unknown
      action: warn
      for:
        key: unreadKeys.filter(key, !(key.lowerAscii() in table))
      let:
        meant: settingNames.meant(key.lowerAscii())
        hint: meant.optMap(m, ' Did you mean "' + m + '"?').orValue('')
        isAnnotation: key in annotationNames.knownAnnotations
        remark: "isAnnotation ? ' That is the name of an annotation.' : ''"
        advice: >-
          meant.hasValue() ? 'Use the key ' + meant.value() + ' instead.'
          : isAnnotation ? 'Remove the key, and annotate each Ingress with nginx.ingress.kubernetes.io/' + key + '.'
          : 'Remove the key.'
        twin: meant.optFlatMap(m, object.data[?m])
        standsBesideTwin: twin.hasValue() && (key in settingNames.settingSynonyms || twin.value() == object.data[key])
        # A file, or an entry that stream-services judges.
        isNoSetting: key.matches(r'[.]\w+$') || streams.isEntry(key, object.data[key])
      when: >-
        !isNoSetting && !standsBesideTwin && (meant.hasValue() || key in askingKeys && (isUpstream || isAnnotation))
      field: object.data[key]
      message: The ConfigMap takes no key ${key}, so ${title} ignores it.${remark}${hint}
      doubt: "${isUpstream ? '' : 'That holds unless this build adds the key.'}"
      fix: ${advice}

    - name: removed
      action: warn
      for:
        key: askingKeys.filter(key, has(table[?key].orValue({}).last))
      let:
        successor: settingNames.successorOf(key)
        advice: successor.optMap(s, 'Use ' + s + ' instead.').orValue('Remove the key.')
        isReplaced: successor.orValue('') in object.data
      when: isUpstream && !isReplaced && !inVersions(readers[0].version, '..' + table[key].last)
      field: object.data[key]
      message: ${key} was removed after ${table[key].last}, so ${title} ignores it.
      fix: ${advice}

    - name: too-new
      action: warn
      for:
        key: unreadKeys.filter(key, has(table[?key].orValue({}).since))
      let:
        written: object.data[key]
        keepsOldWay: settingNames.settingsForUpgrades[?key].optMap(pattern, written.matches(pattern)).orValue(false)
        isDefault: written == string(table[key].?default.orValue(''))
      when: isUpstream && !inVersions(readers[0].version, table[key].since + '..') && !keepsOldWay && !isDefault
      field: object.data[key]
      message: ${key} needs ingress-nginx ${table[key].since} or later, so ${title} ignores it.
      fix: Upgrade the controller, or remove the key.
