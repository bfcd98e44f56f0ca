apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotation-repairs
spec:
  summary: What an invalid annotation value was plainly meant to be.
  imports: [annotation-names, annotation-values]
  exports: [advice, mended, switchWords]

  data:
    # Words that people write for a switch.
    switchWords:
      'true': true
      'yes': true
      'on': true
      enable: true
      enabled: true
      'false': false
      'no': false
      'off': false
      disable: false
      disabled: false
    secondsPerUnit: { s: 1, m: 60, h: 3600, d: 86400 }

  functions:
    advice:
      args: [name, written]
      let:
        typeName: annotationNames.knownAnnotations[name].type
        choices: annotationValues.annotationTypes[typeName].?oneOf.orValue([]).filter(choice, choice.size() > 1)
        meant: mended(name, written).or(nearest(written, choices))
        fixedPart: written.find('^https?://[A-Za-z0-9._~/:-]+')
      return: >-
        meant.hasValue() ? 'Set it to "' + meant.value() + '".'
        : typeName == 'redirect' && written.contains('$') && fixedPart != ''
        ? 'Set it to "' + fixedPart + '", which loses the path. To keep the path, redirect in the application.'
        : 'Correct the value, or remove the annotation.'

    mended:
      args: [name, written]
      let:
        typeName: annotationNames.knownAnnotations[name].type
        text: written.trim().lowerAscii()
        digits: text.find('^[0-9]{1,9}')
        unit: text.substring(digits.size()).trim()
        asNumber: >-
          typeName == 'size' && unit == 'b' ? digits
          : typeName == 'size' && unit.matches('^gi?b?$') && name != 'proxy-body-size'
          ? string(int(digits) * 1024) + 'm'
          : typeName == 'size' && unit.matches('^[kmg]i?b?$') ? digits + unit.substring(0, 1)
          : (name.endsWith('-timeout') || typeName == 'seconds') && unit in secondsPerUnit
          ? string(int(digits) * secondsPerUnit[unit])
          : name == 'canary-weight' && unit == '%' ? digits
          : text
        asSwitch: >-
          switchWords[?text].optMap(on, typeName == 'bool' ? string(on) : on ? 'on' : 'off').orValue(text)
        asList: >-
          text.replace(';', ',').replace('\n', ',').replace(' ', ',').split(',').filter(item, item != '').join(',')
        asOrigins: >-
          asList.split(',').map(origin, origin.find('^([a-z]+://)?[^/]*')).join(', ')
        asChoice: >-
          annotationValues.annotationTypes[typeName].?oneOf.orValue([]).filter(choice, choice.lowerAscii() == text)[?0]
        candidate: >-
          typeName in ['bool', 'onOff'] ? asSwitch
          : typeName in ['int', 'size', 'seconds'] && digits != '' ? asNumber
          : typeName == 'cidrList' ? asList
          : typeName == 'corsOrigins' ? asOrigins
          : typeName == 'affinity' && switchWords[?text].orValue(false) ? 'cookie'
          : name == 'rewrite-target' ? written.trim().replace('\\', '$').replace('{', '').replace('}', '')
          : typeName == 'nextUpstream' ? asList.replace(',', ' ')
          : asChoice.orValue(written.trim())
      return: >-
        candidate != '' && annotationValues.fitsType(typeName, candidate)
          && !annotationValues.isUnreadableSize(name, candidate)
          ? optional.of(candidate)
        : optional.none()
