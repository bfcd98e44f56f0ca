apiVersion: portcullis/v1
kind: Library
metadata:
  name: flag-advice
spec:
  summary: What to tell someone whose flag the controller does not have.
  imports: [flag-names]
  exports: [flagTypeExamples, forName, forValue, history, intended, isUnknown]

  data:
    # Flags of F5's controller that have a counterpart.
    f5FlagCounterparts:
      default-server-tls-secret: default-ssl-certificate
      enable-prometheus-metrics: enable-metrics
      enable-tls-passthrough: enable-ssl-passthrough
      external-service: publish-service
      leader-election-lock-name: election-id
      nginx-configmaps: configmap
      report-ingress-status: update-status
    # Each type of flag in words, with an example of a value.
    flagTypeExamples:
      bool: { what: true or false, example: 'true' }
      duration: { what: a duration with its unit, example: 30s }
      float: { what: a number, example: '0.5' }
      floats: { what: numbers between commas, example: '0.1,1,10' }
      int: { what: a whole number, example: '10' }
      ip: { what: an IP address, example: 127.0.0.1 }
      string: { what: a value, example: VALUE }

  checks:
    f5FlagCounterparts: flagNames.nameProblem(value)
    flagTypeExamples: "has(value.what) && has(value.example) ? '' : 'It needs what and example.'"

  functions:
    # Whether an argument of parseFlags is a --flag that a release does not have.
    isUnknown:
      args: [argument, version]
      return: >-
        argument.form == 'long' && (argument.resolved || !argument.name.contains('$('))
        && !flagNames.hasFlag(argument.name, version)

    # The flag that a name was probably meant for, as an optional. It may be one of another release.
    intended:
      args: [name, version]
      let:
        closest: >-
          name in flagNames.controllerFlags ? optional.of(name)
          : f5FlagCounterparts[?name].or(nearest(name.split(' ')[0], flagsOf(version)))
      return: flagNames.presentFlagName(name, version).or(closest)

    flagsOf:
      args: [version]
      return: flagNames.controllerFlags.filter(flag, flagNames.hasFlag(flag, version))

    # A sentence, after a space, that says which releases or which product have a flag; '' if none is known to.
    history:
      args: [name]
      let:
        bounds: flagNames.controllerFlags[?name].?versions.orValue('').split('..')
      return: >-
        name in f5FlagCounterparts ? " It belongs to F5's NGINX Ingress Controller, a different product."
        : size(bounds) < 2 ? ''
        : bounds[1] == '' ? ' It came in ' + bounds[0] + '.'
        : ' It was in ' + bounds[0] + ' to ' + bounds[1] + '.'

    # The fix for an argument whose flag a release does not have, or that has a single dash.
    forName:
      args: [argument, version]
      let:
        written: "(argument.form == 'long' ? '--' : '-') + argument.name"
        meant: intended(argument.name, version).orValue('')
        versions: flagNames.controllerFlags[?meant].?versions.orValue('')
        orUpgrade: "versions.endsWith('..') ? ', or use controller ' + versions.split('..')[0] + ' or later' : ''"
        afterSpace: argument.text.substring(argument.text.indexOf(' ')).trim()
        split: >-
          afterSpace.startsWith('-') ? 'Make each flag an element of its own' : 'Write --' + meant + '=' + afterSpace
      return: >-
        !flagNames.hasFlag(meant, version) ? 'Remove ' + written + orUpgrade + '.'
        : argument.name.contains(' ') ? split + ': a space does not split an element of args.'
        : 'Change ' + written + ' to --' + meant + '.'

    # The fix for an argument with an invalid value: the value that was meant, if it only has quotes, a unit too many or
    # none; else an example.
    forValue:
      args: [argument]
      let:
        kind: flagNames.typeOf(argument.name)
        bare: argument.value.replace('"', '').replace("'", '').trim()
        isOn: "!(bare.lowerAscii() in ['false', 'no', 'off'])"
        meant: >-
          kind == 'bool' ? string(isOn)
          : kind == 'int' ? bare.find('^[0-9]+s?$').replace('s', '')
          : kind == 'duration' && bare.matches('^[0-9]+$') ? bare + 's'
          : bare != argument.value ? bare : ''
      return: >-
        meant != '' ? 'Write --' + argument.name + '=' + meant
        : 'Write it like --' + argument.name + '=' + flagTypeExamples[kind].example
