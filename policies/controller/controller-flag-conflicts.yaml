apiVersion: portcullis/v1
kind: Policy
metadata:
  name: controller-flag-conflicts
spec:
  summary: The ingress-nginx controller exits when its flags contradict each other.
  consequence: would not start
  kinds: [Workload]
  imports: [command-lines, controllers, flag-names]
  for:
    controller: controllers.containers(object)
  let:
    container: controller.container
    names: controller.arguments.map(a, a.name).distinct().filter(name, flagNames.hasFlag(name, controller.version))
    decisive: names.map(name, [?commandLines.flagArgument(controller.arguments, name)]).flatten()
    # An empty value counts as unset, and a variable that is known only at run time, or injected, may be empty.
    given: >-
      decisive.filter(a, a.resolved && a.value != '' && size(a.undefinedVariables) == 0)
        .transformMapEntry(_, a, {a.name: a})
  when: controller.published && controller.start == 'direct'
  rules:
    - name: mutually-exclusive
      action: deny
      for:
        pair: >-
          [{'first': 'publish-service', 'second': 'publish-status-address', 'versions': '0.21.0..'},
           {'first': 'watch-namespace', 'second': 'watch-namespace-selector', 'versions': '1.0.5..'}]
      let:
        first: given[pair.first]
        second: given[pair.second]
        chartHint: >-
          pair.first == 'publish-service'
          ? ' The chart adds the first unless controller.publishService.enabled is false.' : ''
      when: pair.first in given && pair.second in given && inVersions(controller.version, pair.versions)
      field: container[second.list][second.index]
      message: --${first.name}=${first.value} and --${second.name}=${second.value} exclude each other.
      symptom: >-
        CrashLoopBackOff, "flags --publish-service and --publish-status-address are mutually exclusive", or the same of
        --watch-namespace and --watch-namespace-selector
      fix: Remove one of them.${chartHint}

    - name: metrics-without-hosts
      action: deny
      let:
        argument: given['metrics-per-undefined-host']
      when: >-
        given[?'metrics-per-undefined-host'].?value == optional.of('true')
        && given[?'metrics-per-host'].?value == optional.of('false')
      field: container[argument.list][argument.index]
      message: --metrics-per-undefined-host is on while --metrics-per-host is off.
      symptom: CrashLoopBackOff, "--metrics-per-undefined-host=true must be passed with --metrics-per-host=true"
      fix: Remove --metrics-per-undefined-host, or --metrics-per-host=false.

    - name: invalid-selector
      action: deny
      let:
        argument: given['watch-namespace-selector']
      when: "'watch-namespace-selector' in given && !matchesSelectorText(argument.value, {}).hasValue()"
      field: container[argument.list][argument.index]
      message: --watch-namespace-selector needs a label selector, but gets "${argument.value}".
      symptom: CrashLoopBackOff, "failed to parse --watch-namespace-selector"
      fix: Write it like --watch-namespace-selector=team=shop, with no quotes around the value.

    - name: short-sync-period
      action: deny
      let:
        argument: given['sync-period']
      when: >-
        inVersions(controller.version, '..0.15.0') && 'sync-period' in given && argument.problem == ''
        && duration(argument.value) < duration('10s')
      field: container[argument.list][argument.index]
      message: --sync-period is ${argument.value}, but controller ${controller.version} takes nothing below 10s.
      symptom: CrashLoopBackOff, "resync period (5s) is too low"
      fix: Write --sync-period=10s, or remove the flag.

    - name: no-default-backend
      action: deny
      when: >-
        inVersions(controller.version, '..0.19.0') && controller.flagsKnown
        && controller.flags['default-backend-service'] == ''
      field: container.args
      message: ${controller.title} has no default backend of its own, and --default-backend-service is not set.
      symptom: CrashLoopBackOff, "Please specify --default-backend-service"
      fix: Add --default-backend-service=NAMESPACE/NAME, or use controller 0.20.0 or later.
