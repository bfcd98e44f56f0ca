apiVersion: portcullis/v1
kind: Library
metadata:
  name: annotation-repairs
spec:
  summary: What an invalid annotation value was plainly meant to be.
  imports: [annotation-names, annotation-values]
  exports: [advice, mended, switchWords]

  data:
    # The words that people write for a switch, and whether each means on.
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
    # The seconds in each unit of time, to turn a value such as 5m into a plain number.
    secondsPerUnit: { s: 1, m: 60, h: 3600, d: 86400 }

  functions:
    # A sentence that says how to correct the invalid value of a known annotation.
    advice:
      args: [name, written]
      let:
        meant: mended(name, written).or(nearest(written, choicesOf(name).filter(choice, choice.size() > 1)))
        fixedPart: written.find('^https?://[A-Za-z0-9._~/:-]+')
        redirectsWithVariable: annotationNames.typeOf(name) == 'redirect' && written.contains('$') && fixedPart != ''
        withoutVariable: >-
          'Set it to "' + fixedPart + '", which loses the path. To keep the path, redirect in the application.'
      return: >-
        meant.hasValue() ? 'Set it to "' + meant.value() + '".'
        : redirectsWithVariable ? withoutVariable
        : 'Correct the value, or remove the annotation.'

    # The valid value that the invalid value of a known annotation was plainly meant to be, as an optional.
    mended:
      args: [name, written]
      let:
        typeName: annotationNames.typeOf(name)
        text: written.trim().lowerAscii()
        items: text.replace(';', ',').replace('\n', ',').replace(' ', ',').split(',').filter(item, item != '')
        guesses: >-
          [asSwitch(typeName, text), asNumber(name, text), asList(typeName, items), asTarget(name, written.trim()),
            choicesOf(name).findFirst(choice, choice.lowerAscii() == text)]
        guess: guesses.unwrapOpt().first().orValue(written.trim())
      return: "guess != '' && annotationNames.takes(name, guess) ? optional.of(guess) : optional.none()"

    choicesOf:
      args: [name]
      return: annotationValues.annotationTypes[annotationNames.typeOf(name)].?oneOf.orValue([])

    asSwitch:
      args: [typeName, text]
      let:
        isOn: switchWords[?text]
      return: >-
        typeName == 'bool' ? isOn.optMap(on, string(on))
        : typeName == 'onOff' ? isOn.optMap(on, on ? 'on' : 'off')
        : typeName == 'affinity' && isOn.orValue(false) ? optional.of('cookie')
        : optional.none()

    asNumber:
      args: [name, text]
      let:
        typeName: annotationNames.typeOf(name)
        digits: text.find('^[0-9]{1,9}')
        unit: text.substring(digits.size()).trim()
        size: >-
          unit == 'b' ? digits
          : unit.matches('^gi?b?$') && name != 'proxy-body-size' ? string(int(digits) * 1024) + 'm'
          : unit.matches('^[kmg]i?b?$') ? digits + unit.substring(0, 1)
          : text
        isTime: (name.endsWith('-timeout') || typeName == 'seconds') && unit in secondsPerUnit
        number: >-
          typeName == 'size' ? size
          : isTime ? string(int(digits) * secondsPerUnit[unit])
          : name == 'canary-weight' && unit == '%' ? digits
          : text
      return: "typeName in ['int', 'size', 'seconds'] && digits != '' ? optional.of(number) : optional.none()"

    asList:
      args: [typeName, items]
      let:
        origins: items.map(origin, origin.find('^([a-z]+://)?[^/]*'))
      return: >-
        typeName == 'cidrList' ? optional.of(items.join(','))
        : typeName == 'corsOrigins' ? optional.of(origins.join(', '))
        : typeName == 'nextUpstream' ? optional.of(items.join(' '))
        : optional.none()

    # Other tools write a group as \1 or ${1}.
    asTarget:
      args: [name, text]
      return: >-
        name != 'rewrite-target' ? optional.none()
        : optional.of(text.replace('\\', '$').replace('{', '').replace('}', ''))
