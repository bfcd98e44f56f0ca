apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-flags
spec:
  summary: The ingress-nginx controller exits at the first flag that it cannot read.
  description: >-
    Flags come and go between releases, and those of F5's NGINX Ingress Controller, a different product, are often
    pasted in. Where the image may have flags of its own, an unknown one is only a warning.
  consequence: would not start
  kinds: [Workload]
  imports: [controllers, flag-advice, flag-names, images, releases]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    singleDashed: controller.arguments.filter(a, a.form == 'short' && a.name != 'v' && a.resolved)
    programMissing: >-
      images.hasUpstreamFiles(controller) && inVersions(controller.version, ['..0.17.1', '0.22.0..'])
      && !controller.namesProgram && size(controller.arguments) > 0
    flagListIsExact: controller.published && controller.family != 'rancher' && releases.isRelease(controller.version)
    unknown: controller.arguments.filter(a, flagAdvice.isUnknown(a, controller.version))
    singleDashedFlags: singleDashed.map(a, '-' + a.name).join(', ')
    firstDashed: singleDashed[0]
    firstAdvice: flagAdvice.forName(firstDashed, controller.version)
    furtherAdvice: >-
      singleDashed.slice(1, size(singleDashed)).map(a, ' ' + flagAdvice.forName(a, controller.version)).join('')
  rules:
    - name: missing-program
      action: deny
      let:
        mendedArgs: '[controllers.controllerProgram] + container.args'
        firstArgument: container.args[0]
      when: programMissing
      doubt: ${images.rebuildDoubt(controller)}
      field: container.args
      value: ${mendedArgs}
      message: >-
        args begins with ${firstArgument}, but it replaces the image's whole command, so that is taken for the program
        to run.
      symptom: 'CrashLoopBackOff, "[dumb-init] --flag: No such file or directory"'
      fix: Put ${controllers.controllerProgram} first in args.

    - name: command-in-one-piece
      action: warn
      let:
        pieces: (container.?command.orValue([]) + container.?args.orValue([]))[0].split(' ').filter(piece, piece != '')
        listName: "has(container.command) ? 'command' : 'args'"
      when: >-
        controller.start == 'script' && controller.family != 'other' && pieces[0] == controllers.controllerProgram
        && size(pieces) > 1
      field: container[listName][0]
      message: >-
        A space does not split an element of ${listName}, so the program and its flags are taken for one file name.
      symptom: 'CrashLoopBackOff or RunContainerError, "No such file or directory"'
      fix: 'Put these elements in its place: ${pieces}'

    - name: single-dash
      action: deny
      when: size(singleDashed) > 0 && controller.family != 'other' && !programMissing
      field: container[firstDashed.list][firstDashed.index]
      message: &single-dash-message >-
        ingress-nginx takes no flags with one dash, as in ${singleDashedFlags}. That is the style of F5's NGINX Ingress
        Controller, a different product.
      symptom: &single-dash-symptom >-
        CrashLoopBackOff, "unknown shorthand flag: 'n' in -nginx-configmaps"
      fix: &single-dash-fix ${firstAdvice}${furtherAdvice}

    - name: probably-single-dash
      action: warn
      when: size(singleDashed) > 0 && controller.family == 'other'
      field: container[firstDashed.list][firstDashed.index]
      message: *single-dash-message
      symptom: *single-dash-symptom
      fix: *single-dash-fix

    - name: unknown-flag
      action: deny
      for:
        argument: unknown
      let:
        history: flagAdvice.history(argument.name)
        advice: flagAdvice.forName(argument, controller.version)
        renamed: flagNames.underPresentName(container, argument, controller.version)
        isSlip: flagAdvice.intended(argument.name, controller.version).hasValue()
      when: flagListIsExact
      # A rebuild may add flags, but hardly one that is a slip for upstream's.
      doubt: "${isSlip ? '' : images.rebuildDoubt(controller)}"
      field: container[argument.list][argument.index]
      value: ${renamed}
      message: ${controller.title} has no flag --${argument.name}.${history}
      symptom: 'CrashLoopBackOff, "unknown flag: --${argument.name}"'
      fix: ${advice}

    - name: probably-unknown-flag
      action: warn
      for:
        argument: unknown
      let:
        history: flagAdvice.history(argument.name)
        advice: flagAdvice.forName(argument, controller.version)
        isSlip: flagAdvice.intended(argument.name, controller.version).hasValue()
      # A vendor's build may add flags, so only a slip for one of upstream's counts there.
      when: "!flagListIsExact && (controller.family == 'upstream' || isSlip)"
      field: container[argument.list][argument.index]
      message: Upstream's controller has no flag --${argument.name} in this release.${history}
      symptom: 'CrashLoopBackOff, "unknown flag: --${argument.name}"'
      fix: ${advice}

    - name: invalid-value
      action: deny
      for:
        argument: controller.arguments.filter(a, a.problem != '' && (a.form == 'long' || a.name == 'v'))
      let:
        isLiteral: argument.resolved && size(argument.undefinedVariables) == 0
        expected: flagAdvice.flagTypeExamples[flagNames.typeOf(argument.name)]
        found: >-
          argument.problem == 'missing' ? 'nothing'
          : argument.value.matches('^["\']') ? argument.value + ', quotes and all' : '"' + argument.value + '"'
        advice: flagAdvice.forValue(argument)
      when: controller.family != 'other' && isLiteral && !flagAdvice.isUnknown(argument, controller.version)
      field: container[argument.list][argument.index]
      message: >-
        --${argument.name} needs ${expected.what}, but gets ${found}.
      symptom: 'CrashLoopBackOff, "invalid argument ... for --${argument.name} flag" or "flag needs an argument"'
      fix: ${advice}
