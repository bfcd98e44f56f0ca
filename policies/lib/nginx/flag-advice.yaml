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
    flagTypeExamples:
      bool: { what: true or false, example: 'true' }
      duration: { what: a duration with its unit, example: 30s }
      float: { what: a number, example: '0.5' }
      floats: { what: numbers between commas, example: '0.1,1,10' }
      int: { what: a whole number, example: '10' }
      ip: { what: an IP address, example: 127.0.0.1 }
      string: { what: a value, example: VALUE }

  functions:
    isUnknown:
      args: [argument, version]
      return: >-
        argument.form == 'long' && (argument.resolved || !argument.name.contains('$('))
        && !flagNames.hasFlag(argument.name, version)

    intended:
      args: [name, version]
      let:
        available: flagNames.controllerFlags.filter(flag, flagNames.hasFlag(flag, version))
      return: >-
        flagNames.presentFlagName(name, version).hasValue() ? flagNames.presentFlagName(name, version)
        : name in flagNames.controllerFlags ? optional.of(name)
        : f5FlagCounterparts[?name].or(nearest(name.split(' ')[0], available))

    history:
      args: [name]
      let:
        bounds: flagNames.controllerFlags[?name].?versions.orValue('').split('..')
      return: >-
        name in f5FlagCounterparts ? " It belongs to F5's NGINX Ingress Controller, a different product."
        : size(bounds) < 2 ? ''
        : bounds[1] == '' ? ' It came in ' + bounds[0] + '.'
        : ' It was in ' + bounds[0] + ' to ' + bounds[1] + '.'

    forName:
      args: [argument, version]
      let:
        written: "(argument.form == 'long' ? '--' : '-') + argument.name"
        intended: intended(argument.name, version).orValue('')
        rest: argument.text.substring(argument.text.indexOf(' ')).trim()
        versions: flagNames.controllerFlags[?intended].?versions.orValue('')
        orUpgrade: "versions.endsWith('..') ? ', or use controller ' + versions.split('..')[0] + ' or later' : ''"
      return: >-
        !flagNames.hasFlag(intended, version) ? 'Remove ' + written + orUpgrade + '.'
        : !argument.name.contains(' ') ? 'Change ' + written + ' to --' + intended + '.'
        : (rest.startsWith('-') ? 'Make each flag an element of its own' : 'Write --' + intended + '=' + rest)
          + ': a space does not split an element of args.'

    # The value that was meant, if the one given only has quotes, a unit too many or none; else an example.
    forValue:
      args: [argument]
      let:
        kind: flagNames.controllerFlags[argument.name].type
        bare: argument.value.replace('"', '').replace("'", '').trim()
        meant: >-
          kind == 'bool' ? (bare.lowerAscii() in ['false', 'no', 'off'] ? 'false' : 'true')
          : kind == 'int' ? bare.find('^[0-9]+s?$').replace('s', '')
          : kind == 'duration' && bare.matches('^[0-9]+$') ? bare + 's'
          : bare != argument.value ? bare : ''
      return: >-
        meant != '' ? 'Write --' + argument.name + '=' + meant
        : 'Write it like --' + argument.name + '=' + flagTypeExamples[kind].example
