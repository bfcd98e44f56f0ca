apiVersion: portcullis/v1
kind: Policy
metadata:
  name: setting-value
spec:
  summary: A value in the controller's ConfigMap must be one that ingress-nginx and nginx can use.
  description: >-
    The controller's own webhook does not check its ConfigMap. After a value that nginx refuses, running pods keep their
    last configuration, and new pods never become ready.
  kinds: [ConfigMap]
  imports: [controllers, setting-names, setting-values]
  for:
    key: >-
      object.?data.orValue({})
        .filter(key, key in settingNames.knownSettings && readers.exists(c, settingNames.isReadBy(c, key)))
  let:
    readers: settingNames.readers(object, 'configmap').filter(c, settingNames.isDescribed(c))
    title: controllers.title(readers.filter(c, settingNames.isReadBy(c, key))[0])
    written: object.data[key]
    shown: strings.quote(written)
    rule: settingValues.typeOf(key)
    mended: settingValues.mended(key, written)
    advice: mended.optMap(text, 'Set it to "' + text + '".').orValue('Correct the value, or remove the key.')
  when: size(readers) > 0
  rules:
    - name: ignored
      action: warn
      let:
        outcome: rule.?outcome.orValue('The default applies in ' + title + '.')
      when: settingValues.isIgnored(key, written) && !settingValues.isDefault(key, written)
      field: object.data[key]
      value: ${mended}
      message: ${key} is ${shown}, but takes ${rule.wants}. ${outcome}
      symptom: >-
        The setting has no effect; for a number or a switch, the controller logs "unexpected error merging defaults"
      fix: ${advice}

    - name: refused
      action: warn
      let:
        outcome: rule.?outcome.orValue('nginx refuses it, so no Ingress of ' + title + ' gets updates.')
        logged: rule.?logged.orValue('invalid value')
      when: settingValues.isRefused(key, written) && settingValues.reachesNginx(key, object.data)
      field: object.data[key]
      value: ${mended}
      message: ${key} is ${shown}, but takes ${rule.wants}. ${outcome}
      symptom: '"Unexpected failure reloading the backend", with an error of nginx such as "${logged}"'
      fix: ${advice}
