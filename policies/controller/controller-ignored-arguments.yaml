apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-ignored-arguments
spec:
  summary: Some slips in the ingress-nginx controller's arguments lose a flag without any error.
  symptom: The controller starts, but behaves as if the flag were not there
  kinds: [Workload]
  imports: [command-lines, controllers, flag-names]
  for:
    controller: controllers.containers(object)
    argument: controller.arguments
  let:
    container: controller.container
    element: container[argument.list][argument.index]
    written: string(element)
    # What word processors and web pages make of "--".
    pastedDashes: written.find('^[\\x{2010}-\\x{2015}\\x{2212}\\x{FE58}\\x{FE63}\\x{FF0D}]+-*')
    bare: written.substring(size(written.find('^[^A-Za-z0-9$]*')))
    before: controller.arguments.findFirst(a, a.position == argument.position - 1)
    followsSwitch: before.optMap(a, flagNames.typeOf(a.name) == 'bool' && !a.text.contains('=')).orValue(false)
  rules:
    - name: typographic-dash
      action: warn
      when: argument.form == 'plain' && pastedDashes != ''
      field: element
      value: --${bare}
      message: '"${written}" begins with a typographic dash, not with two hyphens, so it is no flag and is ignored.'
      fix: Write --${bare}

    - name: not-a-flag
      action: warn
      let:
        reason: >-
          argument.form == 'ignored' ? 'stands after "--", which ends the flags' : 'does not begin with two hyphens'
        advice: >-
          argument.form == 'ignored' ? 'Remove the lone -- before it.' : 'Write --' + bare
      when: >-
        (argument.form == 'plain' && pastedDashes == '' || argument.form == 'ignored')
        && bare.split('=')[0] in flagNames.controllerFlags
      field: element
      message: >-
        "${written}" is ignored, because it ${reason}.
      fix: ${advice}

    - name: detached-false
      action: warn
      let:
        switch: before.value().name
      when: argument.form == 'plain' && argument.text in ['false', 'False', 'FALSE', 'f', 'F', '0'] && followsSwitch
      field: element
      message: >-
        --${switch} takes no separate value, so it is switched on and "${written}" is ignored.
      fix: Write --${switch}=false as one argument.

    - name: joined-flags
      action: warn
      when: argument.name in flagNames.controllerFlags && argument.problem == '' && argument.value.contains(' --')
      field: element
      message: A space does not split an element of args, so --${argument.name} gets the value "${argument.value}".
      fix: Make each flag an element of its own.

    # A flag of any other type, and the selector, stop the controller instead.
    - name: quoted-value
      action: warn
      let:
        unquoted: argument.value.substring(1, size(argument.value) - 1)
      when: >-
        flagNames.typeOf(argument.name) == 'string' && argument.name != 'watch-namespace-selector'
        && commandLines.isQuoted(argument.value)
      field: element
      message: No shell reads args, so --${argument.name} gets ${argument.value}, quotes and all.
      symptom: The controller looks for a class or an object with quotes in its name
      fix: Write --${argument.name}=${unquoted}

    - name: unexpanded-variable
      action: warn
      let:
        shellStyle: argument.value.find('\\$\\{?[A-Z][A-Z0-9_]*\\}?')
        # controller-environment reports these two.
        unset: argument.undefinedVariables.filter(name, !(name in ['POD_NAME', 'POD_NAMESPACE']))
        reason: >-
          shellStyle != '' ? 'the kubelet expands only the form $(NAME)' : 'env does not define ' + unset[0]
        advice: >-
          shellStyle != '' ? 'Write $(' + shellStyle.find('[A-Z0-9_]+') + ').' : 'Define ' + unset[0] + ' in env.'
        hint: "shellStyle != '' ? '' : didYouMean(unset[0], container.?env.orValue([]).map(e, e.name))"
      when: >-
        argument.name in flagNames.controllerFlags && (shellStyle != '' && argument.problem == '' || size(unset) > 0)
      field: element
      message: >-
        --${argument.name} gets the literal text "${argument.value}", because ${reason}.
      fix: ${advice}${hint}
